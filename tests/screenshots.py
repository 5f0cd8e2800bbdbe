"""Takes the manual's pictures from the real window: python -m tests.screenshots"""

import os
import tempfile

from PIL import ImageQt
from PySide6.QtWidgets import QApplication

from explorer.workspace import opening
from tests.driver import Driver
from tests.helpers import ROOT


def take(driver, name):
    driver.rest()
    picture = ImageQt.fromqimage(driver.window.grab().toImage()).convert("RGB")
    picture.save(ROOT / "docs/pictures" / f"{name}.webp", quality=88, method=6)


def main():
    driver = Driver(size=(1440, 860), language="en")
    driver.window.set_theme("light")
    driver.settle()
    driver.click(driver.window.welcome.cards["speeches"])
    take(driver, "map")
    driver.search("wheat")
    driver.workspace.show_matrices(rows="neighbours", words=("wheat",))
    driver.show_tab("matrices")
    take(driver, "matrices")
    driver.window.set_theme("dark")
    opening.open_sample(driver.workspace, "everyday", method="skipgram")
    driver.rest()
    driver.search("king - man + woman")
    take(driver, "arithmetic")
    driver.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_SCALE_FACTOR", "1.5")
    with tempfile.TemporaryDirectory() as home:
        os.environ["EMBEDDING_EXPLORER_HOME"] = home
        application = QApplication([])
        main()
