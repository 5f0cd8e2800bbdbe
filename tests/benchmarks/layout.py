"""The map of 10,000 words against openTSNE with exact neighbours."""

from openTSNE import TSNE

from explorer.analysis.layout import faithfulness, lay_out
from explorer.core.embedding import Embedding
from explorer.core.parallel import CORES
from explorer.core.progress import finish
from explorer.storage.vector_writers import write_word2vec_binary
from tests.benchmarks.report import ratio_row, scratch, timed
from tests.helpers import command, run_file


def run(data_dir):
    whole = run_file(data_dir / "english/ptb.train.txt", tokenizer="spaces", min_count=1).embedding
    embedding = Embedding(
        [word for word, usable in zip(whole.words, whole.usable, strict=True) if usable],
        whole.vectors[whole.usable],
    )
    ours, layout = min(
        (timed(lambda: finish(lay_out(embedding))) for _ in range(3)), key=lambda result: result[0]
    )
    baseline, points = timed(
        lambda: TSNE(neighbors="exact", n_jobs=CORES, random_state=0).fit(embedding.units)
    )
    kept = f"keeps {faithfulness(layout, layout.points):.3f} against {faithfulness(layout, points):.3f}"
    yield ratio_row(f"Map layout, {len(embedding.words):,} words", ours, baseline, 15, kept)

    finish(write_word2vec_binary(embedding, scratch("layout.bin")))
    export = min(
        timed(lambda: command("export", scratch("layout.bin"), "-o", scratch("map.csv")).check_returncode())[
            0
        ]
        for _ in range(3)
    )
    yield ratio_row("The same as a whole `export` process", export, baseline, 10)
