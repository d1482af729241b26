"""What stands among a lyric's lines and is not sung: section marks, singers, credits, notices and adverts."""

import re

_SECTIONS = (
    r"(?:(?:pre|post)[- ]?)?chorus|verse|bridge|intro|outro|hook|refrain|interlude|instrumental|music|solo|rap|repeat"
    r"|[主副]歌|[前间間尾]奏|[桥橋]段|[导導]歌|合唱|独白|獨白|重[复複]"
)
_SECTION = rf"(?:{_SECTIONS})[ \d一二三四A-Dx×]{{0,5}}"
_SECTION_MARK = re.compile(rf"\[[^\]]*\]|【[^】]*】|[(（]{_SECTION}[)）]|{_SECTION}[:：]", re.IGNORECASE)
_SINGER = r"[男女](?:[声聲合\d]|[&+、/]?[男女]合?)?|合唱?|[齐齊]唱?|[独獨旁念]白|童[声聲]?|[ABDFM]|male|female|duet"
_LEADING_MARK = re.compile(
    rf"^(?:[\[【](?:{_SECTION}|{_SINGER})[\]】] ?[:：]?|[(（](?:{_SINGER})[)）] ?[:：]?"
    rf"|(?:{_SINGER}) ?[:：])",
    re.IGNORECASE,
)

_ROLES = (
    "作?[词詞曲]|填[词詞]|[谱譜]曲|[编編]曲|[编編][写寫]|[制製]作|[监監][制製]|出品|[发發]行|策[划劃]|企[划劃]|[统統][筹籌]"
    "|[演原翻主配伴]唱|歌手|歌名|歌曲|[专專][辑輯]|[录錄]音|混音|[缩縮]混|母[带帶]|和[声聲音]|吉他|[贝貝]斯|鼓手?|[键鍵][盘盤]"
    "|[钢鋼]琴|弦[乐樂]|[大中小]提琴|封面|[后後]期|版[权權]|歌[词詞]|作者"
)
_AFFIXES = "人|[师師]|室|棚|公司|工程|助理|[处處]理|[总總]|音[乐樂]|[联聯]合|[执執]行|人[声聲]|[电電木]|[/&、和及 ]"
_ENGLISH_ROLES = (
    "lyrics?|lyricist|written|words|composer|composed|music|arranger|arranged|arrangement|producer|produced"
    "|mixed|mixing|mastered|mastering|recorded|recording|vocals?|artist|singer|album|guitars?|bass|drums|op|sp"
    r"|(?:song)?writers?|writer\(s\)|publisher|isrc"
)
# Every word before the colon must belong to a credit, so that a sung line such as 他说：再见 stays.
_CREDIT = re.compile(
    rf"[(（]?(?:(?:{_AFFIXES}){{0,3}}(?:{_ROLES})(?:{_ROLES}|{_AFFIXES}){{0,5}}[a-z &/]{{0,30}}"
    rf"|(?:{_ENGLISH_ROLES})(?: by| engineer)? ?)[:：]"
    r"|(?:lyrics|written|composed|arranged|produced|mixed|mastered) by (?-i:[^a-z])",
    re.IGNORECASE,
)
_NOTICE = re.compile(
    "未[经經].{0,12}(?:[许許]可|授[权權])|不得翻[唱录錄]|版[权權]所有|著作[权權]"
    "|纯音乐.{0,3}请欣赏|純音樂.{0,3}請欣賞|的[纯純]音[乐樂]$|暂无歌词|暫無歌詞"
    "|歌[词詞](?:[来來]源|[贡貢][献獻]|提供|[网網]|下[载載]|大全|[编編][辑輯])|提供歌[词詞]|修正歌[词詞]|动态歌词|動態歌詞"
    r"|©|℗|https?://|www\.|\.(?<=[a-z0-9]\.)(?:com|net|org|cn)(?![a-z])|all rights reserved"
)
_OPENS_A_NOTICE = re.compile(
    "本(?:歌曲|作品|站)|[上下]一[首篇][:：]|[广廣]告$|更多更[详詳][尽盡]|[点點][击擊].{0,8}(?:下[载載]|[试試][听聽]|查看)"
    r"|copyright\b|lrc\b|(?:this (?:song|track) is (?:an )?)?instrumental\W*$"
    r"|(?:advertisements?|submit corrections|translations|\d+ contributors?)$"
    r"|lyrics (?:provided|powered|licensed|from)\b|see .{1,60} live ?get tickets|get tickets as low as"
    r"|thanks to .{1,80} these lyrics"
)
# Genius runs its heading, its advert and its footer into the lines beside them.
_RUN_IN = re.compile(r"^\d+ Contributors?.*? Lyrics|You might also like|(?<![\d.])[\d.]*+K?Embed$")


def sung_part(line: str) -> str:
    """A tidy line without the marks around it, or `""` if none of it is sung."""
    if "Contributor" in line or "also like" in line or line.endswith("Embed"):
        line = _RUN_IN.sub("", line).strip()
    if mark := _LEADING_MARK.match(line):
        line = line[mark.end() :].strip()
    is_data = line.startswith('{"') and line.endswith("}")  # NetEase's credits
    is_notice = _NOTICE.search(lower := line.lower()) or _OPENS_A_NOTICE.match(lower)
    return "" if is_data or is_notice or _SECTION_MARK.fullmatch(line) or _CREDIT.match(line) else line
