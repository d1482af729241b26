# The English poet's occasions, and the words that a poem must not use. Model-written.
#
# The fields are those of zh-occasions.yaml. Words match whole, and `_` joins those of a phrase.
occasions:
  everyday: {names: 日常, avoid: &living death die died dead dying grave tomb funeral mourn grief grieve sorrow heaven late loss hate}
  season: {names: 季节 时令, avoid: *living}
  travel: {names: 旅行 旅游, avoid: *living}
  family: {names: 家人 家庭, avoid: *living}
  friends: {names: 朋友 友情, avoid: *living}
  love: {names: 爱情, signs: valentine valentines, avoid: *living}
  child: {names: 孩子, avoid: &happy death die died dead dying grave tomb funeral mourn grief grieve sorrow heaven loss hate
    sad lonely alone gone lost miss missed missing goodbye farewell ache aches pain empty weep tears}
  pet: {names: 宠物, avoid: *living}
  festival: {names: 节日, signs: christmas thanksgiving easter hanukkah diwali halloween new_year, avoid: *living}
  homesick: {names: 思乡 想家, signs: missing_home miss_home, avoid: &parted death die died dead dying grave tomb funeral
    mourn grief grieve sorrow heaven late loss hate glad hooray}
  graduation: {names: 毕业, signs: graduates graduated graduating, avoid: *living}
  farewell: {names: 送别 告别, signs: goodbye retires retiring retirement, avoid: *parted}
  wedding: {names: 婚礼 结婚, signs: getting_married gets_married got_married, avoid: *happy}
  birthday: {names: 生日 祝寿, avoid: *happy}
  thanks: {names: 感谢, signs: thank_you, avoid: *living}
  encouragement: {names: 鼓励 加油, signs: get_well good_luck surgery failed laid_off breakup, avoid: *living}
  remembrance: {names: 怀念 悼念, signs: in_memory loving_memory memorial passed_away passed_on funeral died death rip rest_in_peace in_heaven
    rainbow_bridge late_mother late_father late_mom late_dad late_wife late_husband late_grandma late_grandpa late_grandmother
    late_grandfather late_friend late_brother late_sister grave condolences sympathy mourning,
    avoid: happy fun cheer cheers merry glad hooray congratulations luck healthy health dead death die}

# Without a sign, a remembrance is inferred only from a topic that has one of these.
hints_of_loss: remembering remember memory gone lost loss losing without heaven late rest qingming tomb passed

# Whom and what a poem may speak of only if the user did. Before `|` are its words, and after it more that ask for it.
only_if_asked:
  - mom mother mama | mum mommy mummy mothers parents
  - dad father papa daddy | fathers parents
  - parent | parents
  - grandma grandmother granny nana | grandparents gran
  - grandpa grandfather granddad | grandparents grandad
  - grandparent | grandparents
  - aunt auntie
  - uncle
  - cousin | cousins
  - brother | brothers bro
  - sister | sisters sis
  - daughter | daughters
  - son | sons
  - granddaughter
  - grandson
  - grandchild | grandchildren grandkids granddaughter grandson
  - niece
  - nephew
  - wife | wedding
  - husband | wedding
  - girlfriend
  - boyfriend
  - roommate | roommates dorm
  - classmate | classmates class
  - colleague coworker | colleagues coworkers
  - teammate | teammates team
  - neighbor neighbour | neighbors neighbours
  - boss
  - mentor
  - teacher | teachers professor
  - coach
  - doctor | doctors dr
  - nurse | nurses
  - birthday | turns
  - wedding wed marriage married | marries marry anniversary
  - anniversary
  - graduate graduation graduated
  - retire retirement retired | retires retiring
  - christmas | xmas
  - two | second twins couple wedding love friends anniversary
  - three | third
  - four | fourth
  - five | fifth
  - six | sixth
  - seven | seventh
  - eight | eighth
  - nine | ninth
  - ten | tenth
  - eleven | eleventh
  - twelve | twelfth
  - thirteen | thirteenth
  - fourteen | fourteenth
  - fifteen | fifteenth
  - sixteen | sixteenth
  - seventeen | seventeenth
  - eighteen | eighteenth
  - nineteen | nineteenth
  - twenty | twentieth
  - thirty | thirtieth
  - forty | fortieth
  - fifty | fiftieth
  - sixty | sixtieth
  - seventy | seventieth
  - eighty | eightieth
  - ninety | ninetieth

# These are no keywords, and may come twice in a poem.
function_words: >-
  a about above across after again against ago all along also always am among an and another any are around as at away
  back be because been before being below beside between both but by can can't could did do does doing don't down during
  each even ever every for from get gets getting go goes going gone got had has have having he he's her here hers him his
  how i i'd i'll i'm i've if in into is isn't it it's its just let let's like made make makes many may me might mine more
  most much must my near no nor not now of off oh on once one only onto or our ours out over own poem please same shall
  she she's should since so some still such than that that's the their them then there there's these they they're this
  those though through till to too under until up upon us very was we we'll we're we've went were what when where which
  while who whom whose why will with within without won't would write yet you you'll you're you've your yours

# The corpus rhymes on these, but the model ends on them only to fill a line.
weak_rhymes: be do then there too all so in on it are can will up out to by well that this not know more

# A picture is read among the starter's subjects. These are too vague to write about, or tell only a picture's medium,
# so a narrower one or the next best stands in.
vague_subjects: [plate of food, drink in a glass, small wild animal, scenic landscape, person doing sport, insect,
  musical instrument, clothes, tools, painting, person painting, Chinese ink painting, paints and a palette, pencil sketch,
  mural, cartoon, abstract pattern, Chinese calligraphy, person seen from behind, picture book, comics, postcard,
  postage stamps, embroidery, patterned fabric, folding screen, jigsaw puzzle]
# The narrower subjects of these are written as themselves, even if the corpus lacks them.
wide_subjects: [plate of food, drink in a glass, small wild animal, scenic landscape, person doing sport, insect,
  musical instrument, clothes, tools, smiling face, fruit, vegetables, fish swimming, toys, room, dessert, sheep, airplane,
  video game, people playing a ball game, starry sky, necklace, amusement park, small shop]
