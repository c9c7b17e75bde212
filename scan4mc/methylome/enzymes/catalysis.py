"""The catalytic site of a DNA methyltransferase, which shows what it can make even with no known relative.

Enzymes that make 5mC attack the ring with the cysteine of a PC pair, as in GFPCQPFS. Those that modify an
amino group hold it with a loop such as DPPY or NPPF after a hydrophobic strand. A serine at the start of
that loop, as in SPPY, nearly always means 4mC (Malone, Blumenthal and Cheng 1995).
"""

import re

ANY_MODIFICATION = ("6mA", "5mC", "4mC")
"""What an enzyme may make if its site is not seen, the commonest first."""

_STRAND = "[ILVFMCYAWT][ILVFMCYAW]."
_RING_SITE = re.compile("[GSAC].[PS]C..[FYWLHMI][ST]|[GTCF].PCQ")
_USUAL_LOOP = re.compile(f"[DNS]PP[YF]|(?<={_STRAND})[DNSH]PP[YFWH]")
_RARE_LOOP = re.compile(f"{_STRAND}(?:[DNS][IVTASLF]P[YFW]|[DN]P[MDQA][YW])")
# Every cell has enzymes with the same fold and loop that methylate proteins and RNA. These are their pockets
# for the methyl donor: of PrmC and RsmC, of RlmL and Trm11, and of RsmD.
_HOUSEKEEPING = re.compile("[DE][LIVM][GC][TCASG]G[STCNY]G|DP[FLM].G[ST]G[TG].{1,2}[IVL]E[AG]|G.E[AS].SRG")


def looks_like_housekeeping(protein: str) -> bool:
    return _HOUSEKEEPING.search(protein) is not None


def catalysed_modifications(protein: str) -> tuple[str, ...]:
    """What the protein's catalytic sites could make, the likeliest first. It is empty if there is no site."""
    ring = ("5mC",) if _RING_SITE.search(protein) else ()
    if loops := _USUAL_LOOP.findall(protein):
        return ring + (("4mC",) if all(loop.startswith("S") for loop in loops) else ("6mA", "4mC"))
    # The rare loops also occur by chance, so they count only where nothing better does.
    return ring or (("6mA", "4mC") if _RARE_LOOP.search(protein) else ())
