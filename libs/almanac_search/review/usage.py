"""Keeps what a README says that its project does, and drops what it denies, compares or gave up."""

import re

_OTHERS_SECTION = re.compile(
    r"comparison|compared|benchmark|baseline|alternative|related work|prior (art|work)|future"
    r"|roadmap|what.s next|next steps|we tried|did(n.t| not) work|why not|inspiration|references",
    re.IGNORECASE,
)
# From here on, a clause speaks of something other than what the project runs on.
_ASIDE = re.compile(
    r"\b(no|not(?! only)|never|nor|neither|without|zero|nothing|cannot|free of|instead of|than"
    r"|unlike|versus|vs|against|compar(ed|able|ison)|similar(ly)? to|on (a )?par with"
    r"|as \w+ (\w+ \w+ )?as|(?<!models )(?<!llms )like|inspired by|alternatives? to|replac\w+"
    r"|beats?|outperform\w*|rivals?|match(es|ed|ing)|avoid\w*|skip(s|ped)|(distilled|away) from"
    r"|tried|considered|experimented|dropped|ditched|abandoned|rejected|ruled out|gave up"
    r"|(started|began|prototyped) (out )?(with|on)|(we|i|it) used to|(plan|hope|want)\w* to"
    r"|(we|i|it) (would|could|might))\b|n['\u2019]t\b|\[ \]",
    re.IGNORECASE,
)
# What the project does is the subject again: "Unlike X, it runs Y", "from X to Y".
_RESUMES = re.compile(
    r" (?=(?:we|i|it|this|our \w+) (?:now |only |just )?(?:use|run|call|ask|chose|pick|rel[yi]))"
    r"|(?:,| and| then) (?=(?:now |then )?"
    r"(?:uses?|runs?|calls?|asks?|chose|picked|kept|settled|just|only|powered)\b)"
    r"|, and (?=\S+ \w+s\b)"
    r"|(?<!without)(?<!of)(?<!not)(?<!than)(?<!tried)(?<!considered)(?<!avoid)(?<!avoids)"
    r" (?=using |get\w* )"
    r"|\b(?:(?:switched|moved|migrated|went) from .{1,80}? to"
    r"|(?:replaced|swapped) .{1,80}? (?:with|for|by)) ",
    re.IGNORECASE,
)
# The whole clause is about a model that was turned down, or that only helped to make the project.
_BYGONE = re.compile(
    r"\b(too (large|big|slow|heavy|costly|expensive)|(over|above|exceed\w*) the (\w+ )?(limit|cap)"
    r"|(was|were|got) (dropped|rejected|abandoned|replaced)|(did|does|would)( not|n.t) fit"
    r"|(is|are|was|were)( not|n.t| never) (used|needed|required|called|allowed|an option)"
    r"|would (have|be)|at first|initially|originally|previously"
    r"|(first|earlier|early|old) (version|prototype)|(teacher|baseline)( model)?:"
    r"|as (a|the|our) (teacher|baseline|judge|reference)"
    r"|(training|synthetic|fine.?tuning) (data|set|examples|pairs) (was|were|came|from|with)"
    r"|(generated|wrote|made|labell?ed) (the |our )?(training|synthetic)"
    r"|(code|readme|logo) was (\w+ )?(written|drafted|drawn|made))",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r"(?<!\bvs)(?<!e\.g)[.;!?]\s|\n|,? (?:but|whereas|while|because|(?:al)?though|so) ",
    re.IGNORECASE,
)
# A line this long that stops in mid-sentence was wrapped by an editor.
_WRAPPED = re.compile(r"(?<=[^\n|]{55}[\w,])\n(?=[^\W\d]+[^\s:]* )")


def affirmed(markdown: str) -> str:
    """Returns the clauses that tell what a project has and uses, one a line."""
    clauses = _CLAUSE_END.split(_WRAPPED.sub(" ", markdown))
    parts = (part for clause in clauses for part in _RESUMES.split(clause))
    return "\n".join(_ASIDE.split(part)[0] for part in parts if not _BYGONE.search(part))


def own_sections(markdown: str) -> str:
    """Returns a README without its sections on other models and on what may come later."""
    sections = re.split(r"(?m)^(?=#{2,6} )", markdown)
    return "".join(
        section
        for section in sections
        if not (section.startswith("##") and _OTHERS_SECTION.search(section.partition("\n")[0]))
    )
