"""English words as the checks compare them: contractions spelt out, and the forms of a verb."""

import re

_PASTS = """
ate:eat became:become began:begin bent:bend bit:bite bled:bleed blew:blow bore:bear bought:buy bound:bind broke:break
brought:bring built:build burnt:burn came:come caught:catch chose:choose clung:cling crept:creep dealt:deal
drank:drink dreamt:dream drew:draw drove:drive dug:dig fed:feed fell:fall felt:feel fled:flee flew:fly flung:fling
forbade:forbid forgave:forgive forgot:forget fought:fight found:find froze:freeze gave:give got:get grew:grow
heard:hear held:hold hid:hide hung:hang kept:keep knelt:kneel knew:know laid:lay lay:lie leapt:leap learnt:learn
led:lead left:leave lent:lend lit:light lost:lose made:make meant:mean met:meet overheard:overhear overslept:oversleep
paid:pay ran:run rang:ring rode:ride rose:rise said:say sang:sing sank:sink sat:sit saw:see sent:send shone:shine
shook:shake shot:shoot shrank:shrink slept:sleep slid:slide sold:sell sought:seek sped:speed spent:spend spilt:spill
spoke:speak sprang:spring spun:spin stole:steal stood:stand struck:strike strung:string stuck:stick stung:sting
swam:swim swept:sweep swore:swear swung:swing taught:teach thought:think threw:throw told:tell took:take tore:tear
understood:understand went:go wept:weep withdrew:withdraw woke:wake won:win wore:wear wove:weave wrote:write
"""
PASTS = {past: base for past, _, base in (entry.partition(":") for entry in _PASTS.split())}
SAME_IN_THE_PAST = frozenset(
    {"beat", "bet", "burst", "cast", "cost", "cut", "hit", "hurt", "let", "put", "quit", "read", "set", "shut"}
    | {"split", "spread", "upset"}
)
# Other verbs take `doth`: `blossometh` could as well have been made of a plural noun.
_IN_ETH = """
become:becometh begin:beginneth bring:bringeth carry:carrieth come:cometh dwell:dwelleth find:findeth give:giveth
go:goeth grow:groweth hear:heareth hold:holdeth keep:keepeth know:knoweth lie:lieth look:looketh make:maketh say:saith
seem:seemeth send:sendeth shine:shineth sing:singeth sit:sitteth speak:speaketh stand:standeth take:taketh tell:telleth
think:thinketh
"""
IN_ETH = {base: old for base, _, old in (entry.partition(":") for entry in _IN_ETH.split())}
_OF_THOU = """
art:are wert:were wast:were hast:have hadst:had dost:do didst:did wilt:will shalt:will canst:can couldst:could
wouldst:would shouldst:should mayst:may mightst:might knowest:know goest:go needest:need darest:dare oughtest:ought
sayest:say seest:see comest:come lovest:love makest:make thinkest:think speakest:speak lookest:look
"""
OF_THOU = {old: modern for old, _, modern in (entry.partition(":") for entry in _OF_THOU.split())}
_SAME_WORD = (
    OF_THOU
    | dict.fromkeys(("thou", "thee", "ye"), "you")
    | dict.fromkeys(("thy", "thine", "yours"), "your")
    | {"thyself": "yourself", "mine": "my", "an": "a", "hath": "has", "doth": "does", "shall": "will"}
)
_NO_WORDS_END = re.compile(r"(?:([bgmnpt])\1|(?<!^a)dd|(?<!^pu)rr|[cuv]|(?<!sk)i|[^aeiourwl]l|dg|[^zt]z|[aeiou]{2}s)$")
_CONTRACTIONS = (
    (r"\bwon't\b", "will not"),
    (r"\bcan(?:'t|not)\b", "can not"),
    (r"\blet's\b", "let us"),
    (r"n't\b", " not"),
    (r"'re\b", " are"),
    (r"'ve\b", " have"),
    (r"'ll\b", " will"),
    (r"'m\b", " am"),
    (r"(?<![\w'])'?t(is|was|were)\b", r"it \1"),
    (r"(?<!\w)'t(will|would)\b", r"it \1"),
    (r"\b(i|you|he|she|it|we|they|who|that|there)'d\b", r"\1 'd"),
    (r"(?<=\w)'d\b", "ed"),
    (r"\b(he|she|it|that|there|here|what|where|who|how)'s\b", r"\1 's"),  # after a noun it may be possessive
)


def spelt_out(text: str) -> list[str]:
    """Words and marks in lower case. A pronoun's `'s` and `'d` stay, as words, since each has several meanings."""
    text = text.lower()
    for contraction, full in _CONTRACTIONS:
        text = re.sub(contraction, full, text)
    return re.findall(r"\$?\d(?:[\d.,:]*\d)?[\w%]*|'?\w+(?:['-]\w+)*|[^\w\s]", text)


def modernised(words: list[str]) -> list[str]:
    """`thou art` as `you are`."""
    return [_SAME_WORD.get(word, word) for word in words]


def bases_of(word: str) -> list[tuple[str, str]]:
    """Each verb that `word` could be a form of, with the form: `s`, `past` or `ing`."""
    if word in PASTS:
        return [(PASTS[word], "past")]
    stems = [word[:-cut] + end for cut in range(1, 5) for end in ("", "e", "y", "ie") if len(word) > cut]
    stems = [stem for stem in stems if not _NO_WORDS_END.search(stem)]
    return [(stem, form) for stem in stems for form in ("s", "past", "ing") if word in _spellings(stem, form)]


def _spellings(base: str, form: str) -> set[str]:
    ends_in_y = bool(re.search("[^aeiou]y$", base))
    if form == "s":
        return {base[:-1] + "ies" if ends_in_y else base + ("es" if re.search("(s|x|z|ch|sh|[^o]o)$", base) else "s")}
    if base.endswith("e"):
        return {base + "d"} if form == "past" else {re.sub("(?<![eo])e$", "", re.sub("ie$", "y", base)) + "ing"}
    stems = {base[:-1] + "i" if ends_in_y and form == "past" else base}
    if re.search("(?:[^aeiou]|qu)[aeiou][^aeiouwxy]$", base):  # a longer word doubles its letter only if stressed last
        stems = {base + base[-1]} | (stems if re.search("[aeiouy][^aeiouy]+[aeiou]", base) else set())
    return {stem + ("ed" if form == "past" else "ing") for stem in stems}
