from argparse import Namespace


def classify(arguments: Namespace) -> None:
    pass
