"""Completing the motifs of enzymes that modify one base on each strand of a site that is not a palindrome.

The two strands read differently, so the search finds each as a motif of its own: ACTNNNNNNTC with its first
A modified, and GANNNNNNAGT. With few sites it can miss one of the two, or give one a letter too many or too
few. The other strand then says what to look for, and checking that one guess needs far less evidence.

An enzyme may also modify sites that are nearly its motif, though less well. The search then finds GANNNNNNAG.
The other strand shows that the motif is GANNNNNNAGT, and the rest, GANNNNNNAGV, is listed as weak.
"""

from collections.abc import Iterator, Mapping

from scan4mc.core.alphabet import FLANK
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import Motif, reverse_complement_letters
from scan4mc.methylome.discovery.counts import BaseCounts, Evidence
from scan4mc.methylome.discovery.likelihood import ALIKE, CLEAR_DIFFERENCE, cost, gain, rate
from scan4mc.methylome.discovery.patterns import ANY_BASE, motif_of, pattern_of, with_letter

# Two motifs are versions of one if they share this much of the modified sites of the smaller.
_SAME_SITES = 0.8


def has_partner(motif: Motif, motifs: list[Motif]) -> bool:
    """A palindrome is its own partner."""
    return any(other.letters == reverse_complement_letters(motif.letters) for other in motifs)


class Pairing:
    def __init__(self, motifs: list[Motif], evidence: Mapping[str, Evidence]) -> None:
        self._evidence = evidence
        self.motifs = list(motifs)
        self.near_misses: list[Motif] = []
        """The sites beside a motif that its enzyme modifies less well."""
        for motif in motifs:
            if motif in self.motifs and not has_partner(motif, self.motifs):
                self._complete(motif)

    def _complete(self, motif: Motif) -> None:
        if (partner := self._best_partner(motif)) is None:
            return
        pair = [motif, partner]
        version = next((other for other in self.motifs if self._is_version(other, partner)), None)
        if version is not None and version != motif:
            its_partner = self._best_partner(version)
            if its_partner is not None and self._is_version(motif, its_partner):
                pair = max(pair, [version, its_partner], key=self._value)
            elif (rest := self._counts(version) - self._counts(version, partner))[0] > 0:
                # If the wider version's other sites are modified as well, it is another enzyme's motif.
                is_sound = rate(self._counts(motif)) >= _SAME_SITES * rate(self._counts(version))
                if not is_sound or gain(self._counts(partner), rest) < CLEAR_DIFFERENCE:
                    return
                self.near_misses += _without(version, partner)
        self.motifs = [other for other in self.motifs if other not in (motif, version, *pair)] + pair

    def _best_partner(self, motif: Motif) -> Motif | None:
        """The base on the other strand that is modified about as often, without the help of another motif."""
        least_rate = ALIKE * rate(self._counts(motif))
        gains = {}
        for partner in self._other_strand(motif):
            unrelated = [
                pattern_of(other)
                for other in self.motifs
                if other.modification == partner.modification and not self._is_version(other, partner)
            ]
            left = self._evidence[partner.modification].without(unrelated)
            inside = left.total(pattern_of(partner))
            if (
                rate(inside) >= least_rate
                and (gained := gain(inside, left.total() - inside)) > CLEAR_DIFFERENCE
            ):
                gains[partner] = float(gained)
        return max(gains, key=gains.__getitem__, default=None)

    def _other_strand(self, motif: Motif) -> Iterator[Motif]:
        letters = reverse_complement_letters(motif.letters)
        for position, letter in enumerate(letters, 1):
            for name, evidence in self._evidence.items():
                if letter == MODIFICATIONS[name].base and max(position - 1, len(letters) - position) <= FLANK:
                    partner = Motif(letters, position, name)
                    if evidence.total(pattern_of(partner))[0] > 0:
                        yield partner

    def _is_version(self, found: Motif, guess: Motif) -> bool:
        if found.modification != guess.modification or has_partner(found, self.motifs):
            return False
        shared = self._counts(found, guess)[0]
        return bool(
            shared > 0 and shared >= _SAME_SITES * min(self._counts(found)[0], self._counts(guess)[0])
        )

    def _counts(self, *motifs: Motif) -> BaseCounts:
        """The sites that are in all of these motifs, which are of one modification."""
        letters = tuple(letter for motif in motifs for letter in pattern_of(motif))
        return self._evidence[motifs[0].modification].total(letters)

    def _value(self, pair: list[Motif]) -> float:
        """What both strands gain, less the cost of the letters that they share."""
        value = -cost(pattern_of(pair[0]))
        for motif in pair:
            inside = self._counts(motif)
            value += float(gain(inside, self._evidence[motif.modification].total() - inside))
        return value


def _without(wide: Motif, narrow: Motif) -> list[Motif]:
    """The sites of one motif that another lacks, as a motif, if the two differ in a single letter."""
    wide_letters = dict(pattern_of(wide))
    left = [(column, wide_letters.get(column, ANY_BASE) & ~bases) for column, bases in pattern_of(narrow)]
    left = [(column, bases) for column, bases in left if bases]
    return [motif_of(with_letter(pattern_of(wide), *left[0]), wide.modification)] if len(left) == 1 else []
