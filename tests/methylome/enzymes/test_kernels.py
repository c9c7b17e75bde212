import math
import re
from collections import defaultdict

import numpy as np
import pytest
from Bio.Seq import translate as plain_translate
from hypothesis import given
from hypothesis import strategies as st

from scan4mc.core.alphabet import encode
from scan4mc.methylome.enzymes import screen
from scan4mc.methylome.enzymes.seeds import NO_SEED, SeedIndex, all_seeds, kept_seeds
from scan4mc.methylome.enzymes.translation import BACTERIAL_CODE, MYCOPLASMA_CODE, open_frames, translate
from tests.methylome.enzymes.synthetic import PROTEINS, RESIDUES, coding, contig, mutated

pytestmark = pytest.mark.kernels


@given(
    st.text("ACGT", min_size=3, max_size=60), st.sampled_from([(11, BACTERIAL_CODE), (4, MYCOPLASMA_CODE)])
)
def test_translation_is_biopythons(bases, code):
    number, table = code
    expected = "".join(plain_translate(bases[at : at + 3], number) for at in range(len(bases) - 2))
    assert translate(encode(bases), table).tobytes().decode() == expected + "--"


@given(st.text("AAAK*-", max_size=90), st.integers(1, 4))
def test_open_frames_lie_between_stops(residues, min_codons):
    expected = [
        (frame + 3 * match.start(), frame + 3 * match.end())
        for frame in range(3)
        for match in re.finditer(f"[AK]{{{min_codons},}}(?=[*-])", residues[frame::3])
    ]
    starts, ends = open_frames(np.frombuffer(bytearray(residues, "ascii"), np.uint8), min_codons)
    assert list(zip(starts, ends, strict=True)) == expected


@given(st.text("LVFYKAW", max_size=30))
def test_seeds_are_equal_just_where_the_spaced_words_are(protein):
    merged = protein.translate(str.maketrans("VY", "LF"))
    words = [
        (pattern, *(merged[at + offset] for offset, mark in enumerate(pattern) if mark == "1"))
        if at + len(pattern) <= len(protein)
        else None
        for at in range(len(protein))
        for pattern in ("11111", "1101101", "110010101")
    ]
    seeds = all_seeds(protein).ravel().tolist()
    assert [word is None for word in words] == [seed == NO_SEED for seed in seeds]
    assert len(set(words)) == len(set(seeds)) == len(set(zip(words, seeds, strict=True)))


@given(
    st.lists(st.text(RESIDUES[:4], max_size=80), min_size=1, max_size=4), st.text(RESIDUES[:4], max_size=80)
)
def test_a_search_finds_the_seeds_in_common(proteins, query):
    hits = SeedIndex.build(proteins).search(query)
    seeds = kept_seeds(query)[0]
    for number, protein in enumerate(proteins):
        assert set(seeds[hits.seeds[hits.holders == number]]) == set(seeds) & set(kept_seeds(protein)[0])


def plain_scores(protein, model):
    holders_of = defaultdict(list)
    for seed, holder in zip(model.proteins.seeds.tolist(), model.proteins.holders.tolist(), strict=True):
        holders_of[seed].append(holder)
    counted, running, hallmark_score = defaultdict(list), 0, 0
    for position, seeds in enumerate(all_seeds(protein).tolist()):
        seeds = [seed for seed in seeds if seed != NO_SEED]
        running = max(running - 0.1, 0) + int(model.hallmarks[seeds].sum())
        hallmark_score = max(hallmark_score, running)
        for holder in (holder for seed in seeds for holder in holders_of.pop(seed, [])):
            if not counted[holder] or position - counted[holder][-1] >= 4:
                counted[holder].append(position)
    surprise = 0
    for holder, positions in counted.items():
        expected = sum(map(len, counted.values())) * model.proteins.sizes[holder] / model.proteins.sizes.sum()
        if len(positions) >= 5 and len(positions) > expected:
            surprise = max(surprise, len(positions) * (math.log(len(positions) / expected) - 1) + expected)
    return surprise, hallmark_score


@pytest.mark.parametrize("share", [0, 0.2, 0.5])
def test_the_screen_scores_every_frame_as_plain_code_does(model, monkeypatch, share):
    monkeypatch.setattr(screen, "MIN_SURPRISE", 0)
    protein = mutated(PROTEINS["M.SynI"], share)
    residues = translate(encode(contig(coding(protein + protein[100:150] + "ILDPFAGSGTT"))), BACTERIAL_CODE)
    frames = screen.screen_frames(residues, model)
    assert len(frames) > 3 and max(frame.hallmark_score for frame in frames) > 0
    for frame in frames:
        stretch = residues[frame.start : frame.end : 3].tobytes().decode()
        assert frame[2:] == pytest.approx(plain_scores(stretch, model))
