# The occasions of the plain style, and the words that a poem must not use. Model-written.
#
# An occasion has its Chinese `names`, and the words to `avoid` on that day. What the user types lifts a word's ban.
# One of its `signs` in the topic settles the occasion, and a later occasion's sign goes before an earlier one's.
occasions:
  birthday: {names: 生日 祝寿, avoid: &happy 死 坟 墓 愁 悲 哀 恨 哭 孤 冷清 凄 离别 分手 不在 再也 走了 走后 生前 天堂 想家 怀念 菊花 白花 枯 废墟}
  wedding: {names: 婚礼 结婚, avoid: *happy}
  love: {names: 爱情, avoid: &living 死 坟 墓 悲 哀 恨 凄 走后 生前 天堂 不在了 怀念}
  child: {names: 孩子, avoid: *happy}
  family: {names: 家人 家庭, avoid: *living}
  friends: {names: 朋友 友情, avoid: *living}
  travel: {names: 旅行 旅游, avoid: *living}
  festival: {names: 节日, avoid: *living}
  graduation: {names: 毕业, avoid: *living}
  farewell: {names: 送别 告别, avoid: *living}
  homesick: {names: 思乡 想家, avoid: *living}
  pet: {names: 宠物, avoid: *living}
  everyday: {names: 日常, avoid: *living}
  season: {names: 季节 时令, avoid: *living}
  encouragement: {names: 鼓励 加油, signs: 早日康复 住院 失败 失恋 落榜 被裁, avoid: *living}
  thanks: {names: 感谢, avoid: *living}
  remembrance: {names: 怀念 悼念, signs: 悼 去世 过世 离世 逝世 病逝 已故 忌日 祭日 扫墓 上坟 祭奠 葬礼 追思 缅怀 安息 在天之灵 汪星球 去汪星 回汪星 去喵星 回喵星, avoid: 快乐 欢 喜 开心 开怀 祝 哈哈 幸福 健康 安康 长寿 加油 恭 死}

# Without a sign, a remembrance is inferred only from a topic that has one of these.
hints_of_loss: 走了 走后 走好 怀念 纪念 清明 不在 再见 离开 生前 天堂 天上 留下 周年

# Whom and what a poem may speak of only if the user did. Before `|` are its words, and after it more that ask for it.
only_if_asked:
  - 妈 母亲 娘亲 | 母 老娘 婆婆 麻麻
  - 爸 父亲 爹 | 父 公公 老头
  - 奶奶 | 祖母
  - 爷爷 | 祖父
  - 外婆 | 外祖母 阿婆
  - 姥姥
  - 外公 | 外祖父
  - 姥爷
  - 婆婆
  - 阿姨 | 姨
  - 舅
  - 叔
  - 哥 | 兄
  - 弟 | 哥们 兄 战友
  - 姐 | 闺蜜
  - 妹 | 闺蜜
  - 女儿 闺女 | 丫头 小棉袄
  - 儿子 | 小子
  - 孙女
  - 孙子 孙儿 小孙 | 外孙
  - 侄
  - 外甥
  - 老婆 媳妇 妻 | 太太
  - 老公 丈夫 | 先生
  - 老伴 | 金婚
  - 女友 女朋友
  - 男友 男朋友
  - 闺蜜 | 姐妹
  - 室友 | 宿舍 舍友 寝室
  - 同桌
  - 同事 | 公司 团建
  - 发小
  - 战友 | 退伍
  - 邻居
  - 老师 恩师 | 师 班主任
  - 师傅 | 师父
  - 教练
  - 医生 大夫 | 医
  - 护士 | 医护
  - 生日 生辰 寿星 | birthday 寿 岁 生快
  - 毕业 | graduation
  - 退休
  - 高考
  - 中考
  - 考研
  - 春节 过年 除夕 拜年 新春 | 新年 年夜 大年 小年 初一 年货 三十
  - 新年 | 春节 过年 除夕 元旦 跨年 拜年 大年
  - 元旦 | 跨年
  - 元宵 | 正月十五
  - 清明
  - 端午
  - 七夕
  - 中秋 | 八月十五
  - 重阳
  - 国庆 | 十一
  - 冬至
  - 腊八
  - 圣诞 平安夜
  - 满月
  - 百天 百日
  - 周岁 | 一岁
  - 十八
  - 二十
  - 三十 | 除夕 而立
  - 四十
  - 五十 | 金婚
  - 六十 花甲
  - 七十 古稀
  - 八十
  - 九十
  - 十一 | 国庆
  - 十二
  - 十三
  - 十四
  - 十五 | 中秋 元宵
  - 十六 | 中秋
  - 十七
  - 十九
