# Each key is how a message of the package begins, with {fields}. Without `en`, its English stays as it is.
messages:
  # Photos
  "{file}: this is not a readable picture.":
    en: "{file} is not a photo that can be read. Choose a JPEG, HEIC, PNG or WebP."
    zh: "{file} 不是能读取的照片。请选 JPEG、HEIC、PNG 或 WebP。"
  "{file}: the picture is cut short or damaged":
    en: "{file} is damaged or incomplete. Save it again from your album."
    zh: "{file} 已损坏或不完整。请从相册重新保存。"
  "{file}: the file is empty.":
    en: "{file} is empty. Save it again from your album."
    zh: "{file} 是空文件。请从相册重新保存。"
  "{file}: the picture is over the limit of {most} pixels.":
    en: "{file} has more than {most} pixels. Reduce it."
    zh: "{file} 超过了 {most} 像素。请缩小后再添加。"
  "Of the {asked} photos asked for, the album has {found} that":
    zh: "想挑 {asked} 张，但清晰又不重复的只有 {found} 张。"

  # What to write
  "There is nothing to write from":
    en: Add a photo or type a topic first.
    zh: 请先添加照片，或填写主题。
  "{photos} experiences need at least {needed} lines, and the poem has {lines}.":
    en: "{photos} photos need {needed} lines, and this form has {lines}. Remove some photos, or choose a longer form."
    zh: "{photos} 张照片需要 {needed} 句，而这种体裁只有 {lines} 句。请去掉几张照片，或换更长的体裁。"
  "A text is longer than the":
    en: The topic or a note is long, so only its beginning was read.
    zh: 主题或随记太长，只读了开头。
  "Give at most {words} words to include or avoid, of up to {length} characters.":
    zh: 要写进或避开的词最多 {words} 个，每个最多 {length} 字。
  "No line has room for {word}. Shorten":
    en: No line has room for {word}. Shorten it, or choose a freer form.
    zh: 没有哪一句放得下“{word}”。请改短，或换更自由的体裁。
  "Line {line} must have {word}, which is to be avoided.":
    zh: 第 {line} 句必须有“{word}”，可它又是要避开的词。请去掉一处。

  # Form
  "This model knows no tune {tune}. The nearest are {nearest}. ":
    en: There is no tune {tune}. The nearest are {nearest}.
    zh: 没有“{tune}”这个词牌。相近的有：{nearest}。
  "{tune} has no variant {number}. Give a number from 1 to {most}.":
    zh: "{tune}没有第 {number} 体。请填 1 到 {most}。"
  "The name of the tune has {length} characters.":
    zh: 词牌名有 {length} 字，太长了。请检查。
  "The acrostic has {length} characters, and the poem {lines} lines.":
    zh: 藏头有 {length} 字，而诗只有 {lines} 句。请改短。
  "The numbers of lines disagree: {lines} by the template, {wanted} by {form}. ":
    en: The template has {lines} lines, and {form} has {wanted}. Leave one out.
    zh: 模板有 {lines} 句，而{form}有 {wanted} 句。请去掉一项。
  "Line {line} must have {wanted} characters, and {source} gives it {length}.":
    zh: 第 {line} 句应是 {wanted} 字，而{source}里是 {length} 字。请改成一致。
  "Line {line} must have {wanted} where {source} puts {other}.":
    zh: 第 {line} 句的“{wanted}”与{source}里的“{other}”冲突。请改成一致。
  "A line has {length} characters, and the model writes {most}.":
    zh: 有一句长 {length} 字，模型最多写 {most} 字。请改短。
  "A line has {length} tokens, and the model writes {most}.":
    en: A line is too long for the model. Shorten it.
    zh: 有一句太长，模型读不了。请改短。
  "That is {lines} lines at once, and the model writes {most}.":
    zh: 一段有 {lines} 句，模型最多写 {most} 句。请减少句数。
  "The template is empty.":
    zh: 模板是空的。用 _ 表示空位，用 / 分句，如：春____/_____。
  "The page writes at most {most} lines.":
    zh: 网页最多写 {most} 句。请缩短模板或藏头。
  "{character} in line {line} {fault} for {form}. Change it":
    zh: 第 {line} 句的“{character}”{fault}，不合{form}。请换字，或不选体裁。
  "{character} in line {line} {fault} for {form}. It is kept.":
    zh: 第 {line} 句的“{character}”{fault}，不合{form}，已照原样保留。

  # Rhyme
  "{character} has several readings. The poem takes the one that rhymes with {alike}.":
    zh: “{character}”是多音字，这里取与“{alike}”同韵的读音。
  "The rhyme {typed} is not one character with a known reading.":
    zh: “{typed}”不是一个查得到读音的汉字。请只填一个字，如“江”。
  "This rhyme needs {tone}, which that of {character} lacks in {book}. Choose":
    zh: 这里要押{tone}，而“{character}”在{book}里不是。请换一个字。
  "Line {line} must end with {ending}, which does not rhyme with {rhyme}. Change":
    zh: 第 {line} 句以“{ending}”结尾，与“{rhyme}”不押韵。请改一处。
  "Line {line} must end with {ending}, and no rhyme word may repeat.":
    zh: 第 {line} 句以“{ending}”结尾，而韵脚不能重复。请换一个字。
  "The vocabulary has no word left for this rhyme":
    en: The model knows too few words with this rhyme. Choose another.
    zh: 模型认得的这个韵的字不够用。请换一个韵。

  # English
  "There is a rhyme scheme, and the poem is not to rhyme.":
    en: A rhyme scheme is chosen, and so is No rhyme. Leave one out.
    zh: 既选了韵式，又选了不押韵。请去掉一项。
  "A haiku does not rhyme.":
    en: A haiku does not rhyme. Leave out the rhyme and its scheme, or choose another form.
    zh: 俳句不押韵。请去掉韵式和押韵字，或换一种体裁。
  "An English acrostic has the letters A to Z, and {typed} has others.":
    zh: 英文藏头只能用字母 A 到 Z，而“{typed}”里有别的字符。请修改。
  "The rhyme {typed} is not an English word of the dictionary.":
    zh: 词典里没有“{typed}”这个英文词。请填一个，如 day。
  "The model knows too few words that rhyme with {word}. Choose":
    zh: 模型认得的与“{word}”押韵的词不够用。请换一个。
  "The model knows no rhyme for {word}, so line {line} gets none.":
    zh: 模型找不到与“{word}”押韵的词，所以第 {line} 句不押韵。
  "Line {line} does not begin with the acrostic's {letter}. Make":
    zh: 第 {line} 句不是以藏头的“{letter}”开头。请改成一致。
  "{word} is Chinese, and this model writes English.":
    zh: “{word}”是中文，而现在写的是英文诗。请去掉它。
  "{word} is both to be included and avoided.":
    zh: “{word}”既要写进，又要避开。请去掉一处。

  # The checker's faults
  "The pattern has no room for {lines} line":
    zh: 比格律多出 {lines} 句。
  "The pattern has {lines} line{rest} with {length} characters.":
    zh: 此处还缺 {lines} 句，共 {length} 字。
  "The line has {length} characters, and needs {wanted}.":
    zh: 这句有 {length} 字，应是 {wanted} 字。
  "A line should end after {character}.":
    zh: “{character}”后应断句。
  "The line should go on after {character}.":
    zh: “{character}”后不应断句。
  "{character} is {tone}, and the place needs {wanted}.":
    zh: “{character}”是{tone}，此处应是{wanted}。
  "{character} is a lone level tone":
    zh: “{character}”犯孤平。请把相邻的一个字改为平声。
  "{character} begins three level tones":
    zh: 从“{character}”起是三平尾。请把它改为仄声。
  "{character} does not rhyme with {others}.":
    zh: “{character}”与“{others}”不押韵。
  "{character} is a rhyme word already":
    zh: “{character}”重韵。

  # The card and the server
  "The title has {length} characters, and a card has room for {most}.":
    zh: 标题有 {length} 字，诗卡最多放 {most} 字。请改短。
  "Columns are for Chinese verse.":
    zh: 只有中文诗能竖排。请取消竖排。
  "This server has no model for that language.":
    zh: 这个服务没有该语言的模型。请换一种语言。
  "The request is too large or not understood.":
    zh: 请求太大，或无法识别。请刷新页面，内容不会丢失。
  "Too many people are waiting.":
    zh: 排队的人太多。请稍后再试。
  "Something went wrong on the server.":
    zh: 服务出了差错。内容都还在，请再试一次。
  "The styler could not be loaded": &download
    en: A model could not be loaded. Its first use needs the network. Try again.
    zh: 模型没能加载。首次使用需要联网下载，请再试一次。

# For a refusal that is not above.
codes:
  bad_encoder: *download
  bad_model: *download
  bad_picture: {en: A photo could not be read. Add it again., zh: 有一张照片读不了。请重新添加。}

# The Chinese of what may fill a field.
terms:
  the template: 模板
  the acrostic: 藏头
  the poem: 现在的诗
  has the wrong tone: 平仄不对
  is a lone level tone (孤平): 犯孤平
  makes 三平尾: 成了三平尾
  both tones: 平仄两种韵
  the level tone: 平声韵
  the oblique tone: 仄声韵
  level: 平声
  oblique: 仄声
