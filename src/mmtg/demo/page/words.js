// Everything that the page says, in English and Chinese. The server's own messages are in messages.yaml.

/** @import {Language, Message} from "./state.js" */
/** @typedef {Record<string, string | number>} Fields */

/** @type {Record<string, [string, string]>} */
const WORDS = {
  heading: ["Photos in, a poem out", "看图写诗"],
  zh: ["Chinese", "中文"],
  en: ["English", "英文"],

  topic: ["Topic", "主题"],
  topicHint_zh: ["Who or what it is for: 妈妈的生日", "写给谁，为什么写：妈妈的生日"],
  topicHint_en: ["A day at the sea", "用英文填写：A day at the sea"],
  add: ["Add photos", "添加照片"],
  pick: ["Pick from an album", "从相册里挑"],
  examples: ["Examples", "示例"],
  photo: ["Photo {number}", "第 {number} 张照片"],
  note: ["Note", "随记"],
  noteOf: ["Note for photo {number}", "第 {number} 张照片的随记"],
  up: ["Move up", "上移"],
  down: ["Move down", "下移"],
  remove: ["Remove", "移除"],

  more: ["More options", "更多选项"],
  automatic: ["Automatic", "自动"],
  language: ["Language of the poem", "诗的语言"],
  occasion: ["Occasion", "场合"],
  style: ["Style", "风格"],
  include: ["Words to include", "要写进的词"],
  includeHint_zh: ["小雨 平安", "小雨 平安"],
  includeHint_en: ["Emma lake", "Emma lake"],
  avoid: ["Words to avoid", "要避开的词"],
  avoidHint_zh: ["老 病", "老 病"],
  avoidHint_en: ["old tears", "old tears"],
  acrostic: ["Acrostic", "藏头"],
  acrosticHint_zh: ["生日快乐", "生日快乐"],
  acrosticHint_en: ["Emma", "Emma"],
  form: ["Form", "体裁"],
  tune: ["Tune", "词牌"],
  tuneHint: ["Search, or pinyin", "搜名字或拼音"],
  rhyme_book: ["Rhyme book", "韵书"],
  scheme: ["Rhyme scheme", "韵式"],
  no_rhyme: ["No rhyme", "不押韵"],
  rhyme: ["Rhyme with", "押韵字"],
  rhymeHint_zh: ["江", "江"],
  rhymeHint_en: ["day", "day"],
  template: ["Template", "模板"],
  templateHint: ["春____/_____", "春____/_____"],
  count: ["Photos from an album", "从相册挑几张"],
  traditional: ["Traditional 繁體", "繁体"],
  forget: ["Erase everything", "清除全部内容"],
  forgetAll: [
    "Erase the photos, notes and poems from this browser? This cannot be undone.",
    "从这个浏览器里清除照片、随记和诗？清除后无法撤销。",
  ],

  undo: ["Undo", "撤销"],
  redo: ["Redo", "重做"],
  write: ["Write", "写诗"],
  copy: ["Copy", "复制"],
  card: ["Card", "诗卡"],
  stop: ["Stop", "停止"],
  dismiss: ["Dismiss", "知道了"],

  empty: [
    "Add photos or type a topic, then press Write. Each photo gets two lines.",
    "添加照片或填写主题，再点“写诗”。每张照片写两句。",
  ],
  version: ["Poem {number}", "第 {number} 首"],
  title: ["Title", "标题"],
  editTitle: ["Change the title", "修改标题"],
  line: ["Line {number}", "第 {number} 句"],
  editLine: ["Change line {number}", "修改第 {number} 句"],
  rewrite: ["Rewrite this line", "重写这一句"],
  styled: ["In Shakespeare’s style", "莎士比亚风格"],
  styling: ["Restyling… The first time, this downloads a model.", "正在改写……首次使用需要下载模型。"],
  pinyin: ["Pinyin", "拼音"],
  gloss: ["Meanings", "英文释义"],
  tones: ["Tones", "平仄"],
  toneKey: ["平 is level, 仄 oblique and 中 either", "“中”表示可平可仄"],
  fault: ["Line {number}: {text}", "第 {number} 句：{text}"],
  noFaults: ["No faults.", "没有发现问题。"],
  why: ["How it was written", "这首诗是怎么写的"],
  weights: [
    "Each photo and its note are read as a few words. The numbers are how much its lines drew on the topic, the photo and the note.",
    "每张照片和随记先被读成几个词。数字表示对应的诗句从主题、照片和随记里各取了多少。",
  ],
  readAs: ["Read as", "读作"],
  image: ["Photo", "照片"],
  text: ["Note", "随记"],
  forOccasion: ["Occasion: {name}", "场合：{name}"],
  seed: ["Seed: {seed}", "随机种子：{seed}"],

  square: ["Square", "方形"],
  columns: ["Columns", "竖排"],
  hold: ["On a phone, hold the picture to save or send it.", "在手机上，长按图片即可保存或发送。"],
  back: ["Back", "返回"],
  save: ["Save", "保存"],
  share: ["Share", "分享"],

  adding: ["Adding photos…", "正在添加照片……"],
  addingOne: ["Reading photo {number} of {total}…", "正在读第 {number} 张，共 {total} 张……"],
  picking: ["Picking the best photos…", "正在挑照片……"],
  waiting: ["Waiting for the model…", "正在排队……"],
  loading: [
    "Loading the model. The first time it is downloaded, which can take minutes.",
    "正在加载模型。首次使用需要下载，可能要几分钟。",
  ],
  writing: ["Writing…", "正在写……"],
  converting: ["Converting…", "正在转换……"],
  drawing: ["Drawing the card…", "正在画诗卡……"],

  copied: ["Copied.", "已复制。"],
  notCopied: ["This browser would not copy. Select the poem instead.", "浏览器不让复制。请手动选中诗句。"],
  oversize: ["{name} is over {most} MB. Reduce it.", "{name} 超过了 {most} MB。请缩小后再添加。"],
  full: [
    "A poem takes {most} photos. Left out: {left}. Remove some, or pick from an album.",
    "一首诗最多用 {most} 张照片，有 {left} 张没加上。请先移除几张，或用“从相册里挑”。",
  ],
  largeAlbum: ["An album may have {most} photos. Choose fewer.", "一次最多从 {most} 张里挑。请少选一些。"],
  nonePicked: [
    "These are all screenshots, documents or unreadable. To use one anyway, add it as a photo.",
    "这些都是截图、文件或读不了的图。一定要用的话，请点“添加照片”。",
  ],
  changed: ["The poem was changed in the meantime. Try again.", "诗在这期间有了改动。请再试一次。"],
  photoGone: [
    "This browser has lost a photo. Remove it, and add it again.",
    "浏览器里有一张照片丢失了。请移除后重新添加。",
  ],
  unsaved: ["This browser cannot save your work, so a reload would lose it.", "这个浏览器存不下内容，刷新后会丢失。"],
  unreachable: ["The server cannot be reached. Your work is kept. Try again.", "连不上服务。内容都还在，请再试一次。"],
};

/** The choices that the model's tables name in one language only. @type {Record<string, [string, string]>} */
const CHOICES = {
  plain: ["Plain", "白话"],
  classical: ["Classical", "古典"],
  lyric: ["Song lyric", "歌词"],
  shakespeare: ["Shakespeare", "莎士比亚"],
  quatrain: ["Quatrain", "四行诗"],
  sonnet: ["Sonnet", "十四行诗"],
  haiku: ["Haiku", "俳句"],
  五言: ["Five characters a line", "五言"],
  七言: ["Seven characters a line", "七言"],
  五言绝句: ["Quatrain of five, 五绝", "五言绝句"],
  七言绝句: ["Quatrain of seven, 七绝", "七言绝句"],
  五言律诗: ["Eight lines of five, 五律", "五言律诗"],
  七言律诗: ["Eight lines of seven, 七律", "七言律诗"],
};

/** @type {(key: string, fields?: Fields) => Message} */
export function say(key, fields = {}) {
  const [en, zh] = WORDS[key].map((text) => text.replace(/\{(\w+)\}/g, (_, name) => String(fields[name])));
  return { en, zh };
}

/** @type {(wording: Language) => (key: string, fields?: Fields) => string} */
export const wordsOf = (wording) => (key, fields) => say(key, fields)[wording];

/** @type {(value: string, chinese: string) => Message} */
export function nameOf(value, chinese) {
  const [en, zh] = CHOICES[value] ?? [value[0].toUpperCase() + value.slice(1), chinese || value];
  return { en, zh };
}
