# What photos show, in today's words. Model-written.
#
# Each block is a wider word, and holds the narrower ones: `word: English phrase | another phrase`. The block `any`
# holds the words that have no wider one.

any: {笑脸: a smiling face | a portrait of a person, 人群: a crowd of people, 背影: a person seen from behind | a silhouette
    of a person, 孩子: a child, 老人: an elderly person, 美食: a plate of food, 饮料: a drink in a glass, 水果: fruit, 鲜花: flowers,
  大树: a big tree, 绿叶: green leaves, 小狗: a dog | a puppy, 小猫: a cat | a kitten, 小鸟: a bird, 小鱼: fish swimming, 小虫: an
    insect, 小动物: a small wild animal, 风景: a scenic landscape, 蓝天: a blue sky, 夜色: a dark night, 大海: the sea, 高山: mountains,
  田野: fields in the countryside, 河: a river, 雪: snow | falling snow, 雨: rain | a rainy street, 城市: a city, 房子: a
    house | a building, 房间: a room, 汽车: a car, 小船: a small boat, 运动: a person doing sport, 乐器: a musical instrument,
  衣服: clothes, 玩具: toys, 灯光: lights | a glowing lamp, 书: books | an open book, 画: a painting | a drawing, 礼物: a
    wrapped gift, 工具: tools, 校园: a school campus, 公园: a park, 石头: rocks and stones, 火车: a train, 飞机: an airplane,
  自行车: a bicycle, 手机: a mobile phone, 电脑: a computer, 相机: a camera, 照片: old photographs | a framed photograph, 钟: a
    clock, 雨伞: an umbrella, 背包: a backpack, 行李箱: a suitcase, 气球: party balloons, 旗帜: a flag, 爱心: a heart shape,
  篝火: a campfire | flames, 烟花: fireworks, 帐篷: a tent, 婚礼: a wedding ceremony, 舞台: a stage show, 马: a horse, 牛: a
    cow, 羊: sheep, 小猪: a pig, 鹿: a deer, 大象: an elephant, 长颈鹿: a giraffe, 斑马: a zebra, 骆驼: a camel, 熊: a bear, 熊猫: a
    giant panda, 老虎: a tiger, 狮子: a lion, 猴子: a monkey, 狼: a wolf, 项链: a necklace, 戒指: a ring | wedding rings, 钥匙: keys,
  硬币: coins, 地图: a map, 信: a handwritten letter | an envelope, 游戏: a video game | a board game, 瓷器: porcelain, 扇子: a
    folding fan, 口红: lipstick, 红包: Chinese red envelopes, 灯笼: red Chinese lanterns, 奖杯: a trophy, 花园: a garden,
  雾: fog, 乌云: dark storm clouds, 彩虹: a rainbow, 阳光: sunbeams, 热气球: a hot air balloon, 风筝: a kite, 火箭: a rocket launch,
  桥: a bridge, 公路: a highway | an open road, 雕像: a statue, 窗: a window, 门: a door, 婴儿: a baby | a newborn, 睡觉: a
    person asleep, 摩托车: a motorcycle, 耳机: headphones, 散步: people taking a walk, 鞋: shoes, 帽子: a hat, 眼镜: glasses,
  笔: a pen | pencils, 钓鱼: a person fishing, 跳舞: people dancing, 墓碑: a gravestone, 湖: a lake, 草地: a lawn | a grassy
    meadow, 树林: woods, 蛇: a snake, 豹子: a leopard, 犀牛: a rhinoceros, 河马: a hippopotamus, 鳄鱼: a crocodile, 做饭: a person
    cooking}
笑脸: {姑娘: a young woman, 小伙: a young man, 情侣: a couple in love, 合影: a group photo, 自拍: a selfie, 拥抱: two people hugging,
  牵手: holding hands, 孕妇: a pregnant woman, 学生: a student, 老师: a teacher at a blackboard, 医生: a doctor, 护士: a nurse,
  厨师: a chef, 工人: a construction worker, 农民: a farmer at work, 军人: a soldier in uniform, 警察: a police officer, 消防员: a
    firefighter, 渔民: a fisherman with nets, 快递员: a delivery courier, 眼睛: a close-up of an eye, 双手: a close-up of
    hands, 长发: long hair, 宇航员: an astronaut, 理发师: a barber cutting hair, 服务员: a waiter, 司机: a driver at the wheel,
  僧人: a monk, 飞行员: a pilot in a cockpit, 摄影师: a photographer, 白领: an office worker, 清洁工: a street cleaner, 小贩: a
    street vendor}
合影: {全家人: a family together, 朋友们: a group of friends, 母女: a mother and daughter, 母子: a mother and son, 父子: a father
    and son, 父女: a father and daughter, 球队: a sports team, 干杯: people clinking glasses, 聚会: people at a party, 同事: a
    group of colleagues, 野餐: a picnic}
情侣: {亲吻: a couple kissing, 求婚: a marriage proposal, 约会: a couple on a date}
孩子: {小男孩: a little boy, 小女孩: a little girl, 一群孩子: a group of children, 玩水: children splashing in water, 玩沙: a child
    playing with sand, 少年: a teenager, 双胞胎: twins}
婴儿: {小手: a baby's hand, 小脚丫: a baby's feet, 摇篮: a crib, 奶瓶: a baby bottle, 婴儿车: a stroller, 襁褓: a swaddled baby,
  奶嘴: a pacifier}
老人: {老奶奶: an old woman, 老爷爷: an old man, 老夫妻: an elderly couple, 拐杖: a walking stick, 轮椅: a wheelchair, 皱纹: wrinkled
    hands}
人群: {游行: a parade, 观众: an audience, 排队: people in a queue, 庙会: a temple fair, 行人: pedestrians}
婚礼: {新娘: a bride, 新郎新娘: a bride and groom, 婚纱: a wedding dress, 婚车: a decorated wedding car, 喜字: the Chinese double
    happiness sign, 喜糖: wedding candy boxes, 结婚证: Chinese marriage certificates, 新郎: a groom, 伴娘: bridesmaids, 花门: a
    wedding arch of flowers, 请柬: a wedding invitation, 花轿: a Chinese bridal sedan chair}
运动: {跑步: a person running, 登山: a hiker in the mountains, 打球: people playing a ball game, 踢球: people playing soccer,
  游泳: a person swimming, 滑雪: a person skiing, 滑冰: ice skating, 骑车: a person riding a bike, 骑马: a person riding a
    horse, 划船: people rowing a boat, 冲浪: a surfer, 潜水: a scuba diver, 太极: tai chi, 瑜伽: yoga, 健身: a workout in a
    gym, 滑板: a skateboarder, 攀岩: rock climbing, 跳绳: skipping rope, 比赛: a sports competition, 跳伞: a parachute, 球场: a
    sports court, 拳击: boxing, 武术: martial arts, 体操: gymnastics, 射箭: archery, 击剑: fencing, 摔跤: wrestling, 拔河: tug
    of war, 跳高: a high jump, 蹦床: a trampoline, 跳跃: a person jumping in the air, 滑水: water skiing, 帆板: windsurfing,
  跑酷: parkour, 跆拳道: taekwondo, 呼啦圈: a hula hoop, 单杠: pull-ups on a bar, 啦啦队: cheerleaders, 踢毽: shuttlecock kicking,
  标枪: javelin throwing, 跳远: a long jump}
跑步: {跑道: a running track, 马拉松: a marathon, 跨栏: hurdling, 跑步机: a treadmill}
打球: {篮球: basketball, 羽毛球: badminton, 乒乓球: table tennis, 网球: tennis, 排球: volleyball, 棒球: baseball, 橄榄球: American
    football | rugby, 高尔夫: golf, 台球: billiards, 保龄球: bowling, 冰球: ice hockey, 板球: cricket, 飞盘: a frisbee}
踢球: {足球: a soccer ball, 球门: a soccer goal}
游泳: {泳池: a swimming pool, 跳水: diving into water, 泳圈: a swim ring}
滑雪: {单板: a snowboarder, 雪橇: a sled, 雪场: a ski slope}
滑冰: {轮滑: roller skating, 冰场: an ice rink}
划船: {皮划艇: a kayak, 漂流: white water rafting, 独木舟: a canoe, 桨板: a paddleboard, 龙舟: a dragon boat}
跳舞: {芭蕾: ballet, 街舞: breakdancing, 广场舞: people dancing in a square, 舞狮: a Chinese lion dance, 舞龙: a Chinese dragon
    dance}
健身: {哑铃: dumbbells, 举重: weightlifting}
跳伞: {滑翔伞: a paraglider, 蹦极: bungee jumping}
登山: {徒步: a backpacker on a trail, 山顶: a person on a summit}
美食: {一桌菜: a table full of dishes, 饺子: Chinese dumplings, 面条: a bowl of noodles, 汤圆: tangyuan rice balls in a bowl,
  粽子: zongzi, 月饼: mooncakes, 火锅: hot pot, 烧烤: a barbecue | grilled skewers, 热汤: a bowl of soup, 面包: bread, 米饭: a
    bowl of rice, 包子: steamed buns, 鸡蛋: eggs, 烤肉: roast meat, 海鲜: a seafood platter, 豆腐: tofu, 蔬菜: vegetables, 披萨: pizza,
  汉堡: a hamburger, 寿司: sushi, 点心: pastries, 甜品: a dessert, 蛋糕: a cake | a birthday cake with candles, 早餐: breakfast,
  盒饭: a lunch box, 小吃: street food, 花生: peanuts, 蜂蜜: honey, 咖喱: curry, 奶酪: cheese, 果酱: jam, 香料: spices, 麻婆豆腐: mapo
    tofu, 宫保鸡丁: kung pao chicken, 糖醋里脊: sweet and sour pork, 水煮鱼: Sichuan boiled fish, 回锅肉: twice-cooked pork, 天妇罗: tempura,
  千层面: lasagna, 炖菜: a stew, 土豆泥: mashed potatoes, 卤味: braised snacks, 铁板烧: teppanyaki, 海鲜饭: paella}
一桌菜: {宴席: a banquet, 年夜饭: a Chinese New Year dinner, 自助餐: a buffet, 炒菜: a stir-fried dish, 凉菜: cold dishes}
饺子: {馄饨: wonton soup, 锅贴: fried dumplings, 虾饺: shrimp dumplings}
面条: {拉面: ramen, 意面: spaghetti, 炒面: fried noodles, 米线: rice noodles, 泡面: instant noodles, 凉皮: cold noodles, 牛肉面: beef
    noodle soup, 螺蛳粉: river snail noodles, 炸酱面: zhajiang noodles, 乌冬面: udon, 河粉: pho, 热干面: hot dry noodles}
火锅: {麻辣烫: malatang, 砂锅: a clay pot stew, 寿喜锅: sukiyaki}
烧烤: {肉串: kebabs, 烤炉: a charcoal grill, 烤鱼: grilled fish}
热汤: {鱼汤: fish soup, 粥: congee, 鸡汤: chicken soup, 浓汤: creamy soup}
面包: {吐司: toast, 三明治: a sandwich, 贝果: a bagel, 牛角包: a croissant, 法棍: a baguette, 热狗: a hot dog, 面团: dough}
米饭: {炒饭: fried rice, 饭团: rice balls, 拌饭: bibimbap, 盖饭: a rice bowl with toppings}
包子: {馒头: mantou, 小笼包: xiaolongbao, 烧卖: shumai, 寿桃: longevity peach buns}
鸡蛋: {煎蛋: a fried egg, 蛋饼: an omelette, 彩蛋: Easter eggs}
烤肉: {烤鸭: roast duck, 烤鸡: roast chicken, 红烧肉: braised pork belly, 排骨: pork ribs, 牛排: a steak, 炸鸡: fried chicken,
  腊肉: cured meat, 香肠: sausages, 火腿: ham, 培根: bacon, 肉丸: meatballs, 鸡翅: chicken wings}
海鲜: {蒸鱼: a steamed fish on a plate, 大虾: cooked prawns, 龙虾: a lobster | crayfish, 螃蟹: a crab, 生蚝: oysters, 扇贝: scallops,
  蛤蜊: clams, 鱿鱼: grilled squid}
寿司: {刺身: sashimi, 三文鱼: salmon fillet}
蔬菜: {青菜: leafy greens, 沙拉: a salad, 红薯: sweet potatoes, 玉米: corn on the cob, 辣椒: chili peppers, 南瓜: a pumpkin, 番茄: tomatoes,
  蘑菇: mushrooms, 萝卜: radishes | carrots, 白菜: cabbage, 土豆: potatoes, 黄瓜: cucumbers, 茄子: eggplants, 洋葱: onions, 大蒜: garlic,
  西兰花: broccoli, 豌豆: peas, 芦笋: asparagus, 莲藕: lotus root, 竹笋: bamboo shoots, 甜椒: bell peppers, 泡菜: kimchi, 生姜: ginger,
  菜花: cauliflower, 芹菜: celery, 菠菜: spinach, 韭菜: chives, 冬瓜: a winter melon, 苦瓜: bitter gourd, 豆角: green beans, 山药: yams,
  芋头: taro, 豆芽: bean sprouts, 生菜: lettuce, 秋葵: okra, 葫芦: gourds, 甜菜: beets, 西葫芦: zucchini}
点心: {饼干: cookies, 年糕: rice cakes, 蛋挞: egg tarts, 甜甜圈: doughnuts, 马卡龙: macarons, 华夫饼: waffles, 松饼: pancakes, 青团: green
    rice dumplings, 泡芙: cream puffs, 馅饼: a pie, 麻薯: mochi, 绿豆糕: mung bean cakes, 桂花糕: osmanthus cake, 蛋黄酥: egg yolk
    pastries, 姜饼: gingerbread, 布朗尼: brownies, 可丽饼: crepes, 司康: scones}
甜品: {巧克力: chocolate, 糖果: candy, 冰淇淋: ice cream, 布丁: pudding, 果冻: jelly, 刨冰: shaved ice, 酸奶: yogurt}
糖果: {棒棒糖: a lollipop, 棉花糖: cotton candy, 糖葫芦: tanghulu}
冰淇淋: {冰棍: a popsicle, 圣代: a sundae}
蛋糕: {小蛋糕: cupcakes, 芝士蛋糕: cheesecake, 婚礼蛋糕: a tiered wedding cake, 提拉米苏: tiramisu}
早餐: {油条: youtiao, 煎饼: a Chinese crepe, 麦片: cereal}
小吃: {薯条: french fries, 爆米花: popcorn, 栗子: chestnuts, 春卷: spring rolls, 薯片: potato chips, 卷饼: a burrito | tacos, 坚果: nuts,
  瓜子: sunflower seeds, 肉夹馍: roujiamo, 臭豆腐: stinky tofu, 章鱼烧: takoyaki, 关东煮: oden, 肠粉: rice noodle rolls, 葱油饼: scallion
    pancakes, 烧饼: sesame flatbread, 麻花: fried dough twists, 核桃: walnuts}
饮料: {茶: a cup of tea, 咖啡: a cup of coffee, 奶茶: bubble tea, 牛奶: a glass of milk, 果汁: fruit juice, 汽水: soda, 酒杯: glasses
    of alcohol, 豆浆: soy milk, 杯子: a mug, 奶昔: a milkshake, 水瓶: a bottle of water, 热可可: hot chocolate}
茶: {茶壶: a teapot, 茶具: a tea set, 茶叶: tea leaves, 抹茶: matcha}
咖啡: {拿铁: latte art, 咖啡豆: coffee beans, 咖啡机: an espresso machine, 冰咖啡: iced coffee}
酒杯: {红酒: red wine, 啤酒: beer, 香槟: champagne, 鸡尾酒: a cocktail, 白酒: baijiu, 威士忌: whisky, 酒瓶: wine bottles, 酒桶: wine
    barrels}
水果: {苹果: apples, 西瓜: watermelon, 草莓: strawberries, 橘子: tangerines, 葡萄: grapes, 桃子: peaches, 梨: pears, 香蕉: bananas,
  樱桃: cherries, 荔枝: lychees, 芒果: mangoes, 柿子: persimmons, 石榴: pomegranates, 柠檬: lemons, 菠萝: a pineapple, 红枣: jujubes,
  蓝莓: blueberries, 椰子: a coconut, 橙子: oranges, 榴莲: a durian, 猕猴桃: kiwifruit, 火龙果: dragon fruit, 哈密瓜: a melon, 李子: plums,
  杏: apricots, 枇杷: loquats, 杨梅: bayberries, 柚子: a pomelo, 无花果: figs, 牛油果: an avocado, 木瓜: a papaya, 树莓: raspberries,
  桑葚: mulberries, 野果: wild berries on a branch, 菠萝蜜: a jackfruit, 山竹: mangosteens, 龙眼: longans, 杨桃: starfruit, 百香果: passion
    fruit, 山楂: hawthorn fruit, 甘蔗: sugar cane, 西柚: grapefruit, 黑莓: blackberries, 果盘: a fruit platter, 果篮: a fruit
    basket}
鲜花: {花束: a bouquet of flowers, 玫瑰: roses, 菊花: chrysanthemums, 樱花: cherry blossoms, 向日葵: sunflowers, 梅花: plum blossoms,
  桂花: osmanthus flowers, 桃花: peach blossoms, 荷花: lotus flowers, 油菜花: a field of rapeseed flowers, 牡丹: peonies, 野花: wildflowers,
  蒲公英: a dandelion, 盆花: flowers in a pot, 郁金香: tulips, 雏菊: daisies, 百合: lilies, 康乃馨: carnations, 兰花: orchids, 杜鹃: azaleas,
  玉兰: magnolia flowers, 绣球花: hydrangeas, 牵牛花: morning glory flowers, 花海: a field of flowers, 红花: a red flower, 黄花: a
    yellow flower, 白花: a white flower, 紫花: a purple flower, 花瓣: flower petals, 花苞: a flower bud, 大丽花: dahlias, 山茶: camellias,
  海棠: crabapple blossoms, 三角梅: bougainvillea, 勿忘我: forget-me-nots, 波斯菊: cosmos flowers, 鸡蛋花: frangipani, 三色堇: pansies,
  鹤望兰: a bird of paradise flower, 月季: China roses, 芍药: Chinese peonies, 蔷薇: climbing roses, 非洲菊: gerberas, 格桑花: Tibetan
    wildflowers, 鸡冠花: cockscomb flowers, 美人蕉: canna lilies, 凤仙花: impatiens, 石竹: dianthus, 金鱼草: snapdragons, 蜀葵: hollyhocks,
  唐菖蒲: gladioli, 百日菊: zinnias, 矮牵牛: petunias, 杏花: apricot blossoms, 合欢: silk tree blossoms, 紫薇: crape myrtle, 夹竹桃: oleander,
  凌霄: trumpet vine flowers, 铁线莲: clematis, 仙客来: cyclamen, 倒挂金钟: fuchsia flowers, 银莲花: anemone flowers, 矢车菊: cornflowers,
  萱草: daylilies, 君子兰: clivia, 昙花: a night-blooming cereus, 金银花: honeysuckle}
花束: {花篮: a basket of flowers, 花瓶: a vase of flowers, 花环: a wreath of flowers, 干花: dried flowers}
荷花: {睡莲: water lilies, 荷叶: lotus leaves, 莲蓬: a lotus pod}
红花: {虞美人: poppies, 扶桑: hibiscus, 彼岸花: red spider lilies, 一品红: a poinsettia, 天竺葵: geraniums, 木棉: kapok flowers}
黄花: {水仙: daffodils, 迎春: forsythia, 万寿菊: marigolds, 腊梅: wintersweet, 毛茛: buttercups}
白花: {茉莉: jasmine flowers, 梨花: pear blossoms, 栀子: gardenias, 铃兰: lily of the valley, 马蹄莲: calla lilies, 满天星: baby's
    breath flowers, 雪滴花: snowdrops}
紫花: {薰衣草: lavender, 紫藤: wisteria, 鸢尾: irises, 丁香: lilacs, 风信子: hyacinths, 番红花: crocuses, 蓟花: a thistle, 鲁冰花: lupines,
  蓝花楹: a jacaranda}
大树: {柳树: a weeping willow, 松树: pine trees, 银杏: yellow ginkgo leaves, 枫叶: red maple leaves, 落叶: fallen autumn leaves,
  竹林: bamboo, 椰树: palm trees, 白桦: birch trees, 梧桐: plane trees along a street, 枯树: a bare tree, 果园: an orchard,
  榕树: a banyan tree, 橡树: an oak tree, 树干: tree bark, 树根: tree roots, 树桩: a tree stump, 树枝: branches against the
    sky, 胡杨: desert poplars, 木头: logs of wood, 槐树: a locust tree, 杨树: poplars, 杉树: redwood trees, 柏树: cypresses,
  桉树: eucalyptus trees, 橄榄树: olive trees, 猴面包树: a baobab, 樟树: a camphor tree, 年轮: tree rings}
松树: {松果: a pine cone, 圣诞树: a Christmas tree, 雪松: firs under snow}
树林: {森林: a forest, 雨林: a rainforest, 秋林: a forest in autumn, 红树林: mangroves}
绿叶: {嫩芽: a green sprout, 绿植: a houseplant, 青苔: moss, 露珠: dewdrops on a leaf, 芦苇: reeds, 蕨草: ferns, 藤蔓: ivy, 三叶草: clover,
  芭蕉: banana leaves, 灌木: bushes, 橡果: acorns, 薄荷: mint leaves, 爬山虎: creepers on a wall, 浮萍: duckweed, 香菜: fresh herbs,
  海草: seaweed, 冬青: holly}
绿植: {仙人掌: a cactus, 多肉: succulents, 盆景: a bonsai, 龟背竹: a monstera, 芦荟: aloe, 绿萝: a pothos plant, 吊兰: a spider plant,
  虎皮兰: a snake plant, 发财树: a money tree plant}
小狗: {金毛: a golden retriever, 拉布拉多: a labrador, 哈士奇: a husky, 柯基: a corgi, 泰迪: a poodle, 柴犬: a shiba inu, 边牧: a border
    collie, 萨摩耶: a samoyed, 德牧: a German shepherd, 博美: a pomeranian, 比熊: a bichon frise, 巴哥: a pug, 斗牛犬: a bulldog,
  吉娃娃: a chihuahua, 腊肠犬: a dachshund, 比格: a beagle, 雪纳瑞: a schnauzer, 斑点狗: a dalmatian, 松狮: a chow chow, 约克夏: a
    Yorkshire terrier, 西施犬: a shih tzu, 可卡: a spaniel, 灵缇: a greyhound, 杜宾: a doberman, 罗威纳: a rottweiler, 圣伯纳: a
    Saint Bernard, 藏獒: a mastiff, 梗犬: a terrier, 拳师犬: a boxer dog, 黑狗: a black dog, 黄狗: a brown dog, 白狗: a white
    dog, 遛狗: a person walking a dog, 秋田: an akita, 法斗: a French bulldog, 马尔济斯: a Maltese dog, 阿拉斯加: a malamute,
  大丹: a Great Dane, 巴吉度: a basset hound, 蝴蝶犬: a papillon dog, 伯恩山: a Bernese mountain dog, 喜乐蒂: a Shetland sheepdog,
  古牧: an Old English sheepdog, 雪达: a setter dog, 猎犬: a hound, 京巴: a Pekingese, 纽芬兰: a Newfoundland dog, 大白熊: a Great
    Pyrenees dog}
小猫: {橘猫: an orange cat, 黑猫: a black cat, 白猫: a white cat, 狸花猫: a tabby cat, 三花猫: a calico cat, 布偶猫: a ragdoll cat,
  暹罗猫: a Siamese cat, 波斯猫: a Persian cat, 蓝猫: a British shorthair cat, 奶牛猫: a black and white cat, 猫爪: a cat's paw,
  缅因猫: a Maine Coon, 折耳猫: a Scottish Fold, 无毛猫: a sphynx cat, 豹猫: a Bengal cat, 灰猫: a grey cat}
小鸟: {鹦鹉: a parrot, 鸡: a hen | a rooster, 鸭子: a duck, 鹅: a goose, 燕子: a swallow bird, 麻雀: a sparrow, 鸽子: a pigeon,
  喜鹊: a magpie, 海鸥: a seagull, 天鹅: a swan, 白鹤: a crane bird, 白鹭: an egret | a heron, 孔雀: a peacock, 鹰: an eagle,
  大雁: a flock of birds flying, 猫头鹰: an owl, 火烈鸟: a flamingo, 企鹅: a penguin, 鸟窝: a bird's nest, 蜂鸟: a hummingbird,
  翠鸟: a kingfisher, 啄木鸟: a woodpecker, 乌鸦: a crow, 知更鸟: a robin, 山雀: a chickadee, 黄雀: a goldfinch, 松鸦: a blue jay,
  鹈鹕: a pelican, 巨嘴鸟: a toucan, 鸵鸟: an ostrich, 海鹦: a puffin, 鹬: a sandpiper, 野鸡: a pheasant, 鸬鹚: a cormorant, 羽毛: a
    feather, 鸟笼: a birdcage, 八哥: a myna, 画眉: a thrush, 百灵: a lark, 斑鸠: a turtle dove, 鹌鹑: a quail, 金丝雀: a canary,
  戴胜: a hoopoe, 鹪鹩: a wren, 红雀: a cardinal bird, 椋鸟: a starling, 白头翁: a bulbul, 信天翁: an albatross, 朱鹮: an ibis,
  鹳: a stork, 水鸡: a coot}
鸡: {小鸡: chicks, 火鸡: a live turkey}
鸭子: {鸳鸯: mandarin ducks, 小鸭: ducklings}
鹰: {秃鹫: a vulture, 猎隼: a falcon}
小鱼: {金鱼: a goldfish, 锦鲤: koi in a pond, 海豚: a dolphin, 鲸鱼: a whale, 水母: jellyfish, 珊瑚: a coral reef, 鲨鱼: a shark,
  小丑鱼: a clownfish, 海马: a seahorse, 章鱼: an octopus, 鳐鱼: a stingray, 鱼缸: an aquarium, 鱼群: a school of fish, 河豚: a
    pufferfish, 海葵: a sea anemone, 斗鱼: a betta fish, 神仙鱼: an angelfish, 鲈鱼: a bass fish, 鳗鱼: an eel, 狮子鱼: a lionfish,
  孔雀鱼: guppies}
小虫: {蝴蝶: a butterfly, 蜜蜂: a bee, 蜻蜓: a dragonfly, 瓢虫: a ladybug, 蜗牛: a snail, 蚂蚁: ants, 蜘蛛: a spider | a spider
    web, 甲虫: a beetle, 蚂蚱: a grasshopper, 螳螂: a praying mantis, 知了: a cicada, 毛毛虫: a caterpillar, 萤火虫: fireflies,
  飞蛾: a moth, 苍蝇: a fly, 蟋蟀: a cricket insect, 蚕: silkworms, 竹节虫: a stick insect, 豆娘: a damselfly}
小动物: {兔子: a rabbit, 乌龟: a tortoise, 海龟: a sea turtle, 仓鼠: a hamster, 狐狸: a fox, 松鼠: a squirrel, 刺猬: a hedgehog,
  羊驼: an alpaca, 袋鼠: a kangaroo, 考拉: a koala, 海豹: a seal, 青蛙: a frog, 蜥蜴: a lizard, 浣熊: a raccoon, 小熊猫: a red panda,
  水獭: an otter, 水豚: a capybara, 狐獴: a meerkat, 土拨鼠: a marmot, 豚鼠: a guinea pig, 老鼠: a mouse, 树懒: a sloth, 河狸: a
    beaver, 雪貂: a ferret, 蝙蝠: a bat, 变色龙: a chameleon, 龙猫: a chinchilla, 壁虎: a gecko, 獾: a badger, 穿山甲: a pangolin,
  豪猪: a porcupine, 黄鼬: a weasel, 蝾螈: a salamander, 寄居蟹: a hermit crab, 蝌蚪: tadpoles, 猞猁: a lynx}
马: {小马: a foal, 毛驴: a donkey, 马车: a horse-drawn carriage, 马群: a herd of horses}
牛: {奶牛: dairy cows, 水牛: a water buffalo, 牦牛: a yak, 野牛: a bison}
羊: {山羊: a goat, 羊羔: a lamb, 羊群: a flock of sheep, 羚羊: an antelope}
鹿: {梅花鹿: a spotted deer, 驯鹿: a reindeer, 驼鹿: a moose}
熊: {北极熊: a polar bear, 黑熊: a black bear}
猴子: {猩猩: a gorilla | an orangutan, 狐猴: a lemur, 狒狒: a baboon}
蓝天: {白云: white clouds, 电线: power lines against the sky}
夜色: {月亮: the moon, 星空: a starry sky, 极光: an aurora, 闪电: lightning, 城市夜景: a city at night}
月亮: {月牙: a crescent moon, 满月: a full moon, 月食: a lunar eclipse}
星空: {银河: the Milky Way, 流星: a meteor, 星轨: star trails, 望远镜: a telescope, 星球: a planet in space}
雨: {雨滴: raindrops on a window | a water drop, 水洼: a puddle, 雨衣: a raincoat, 雨靴: rain boots}
雪: {雪人: a snowman, 冰: ice | icicles, 霜: frost, 雪地: a snowy landscape, 雪花: a snowflake, 雾凇: trees covered in rime,
  雪仗: a snowball fight, 冰雕: an ice sculpture}
大海: {海浪: ocean waves, 沙滩: a sandy beach, 礁石: a rocky coast, 小岛: an island, 海湾: a bay, 灯塔: a lighthouse, 码头: a harbour
    | a dock, 栈桥: a pier, 冰山: an iceberg, 海堤: a sea wall}
沙滩: {贝壳: seashells, 海星: a starfish, 脚印: footprints, 沙堡: a sandcastle, 躺椅: beach chairs, 浮木: driftwood, 海螺: a conch}
高山: {雪山: snowy mountains, 青山: green hills, 山谷: a valley, 峡谷: a canyon, 山路: a mountain road, 悬崖: a cliff, 山洞: a cave,
  冰川: a glacier, 火山: a volcano, 缆车: a cable car, 石林: karst peaks, 丹霞: red rock formations, 高原: a high plateau, 峡湾: a
    fjord}
河: {小溪: a stream, 瀑布: a waterfall, 江水: a wide river, 温泉: a hot spring, 运河: a canal, 湿地: a wetland, 水坝: a dam, 水车: a
    water wheel}
桥: {大桥: a suspension bridge, 石桥: a stone arch bridge, 木桥: a wooden footbridge, 天桥: an overpass, 吊桥: a rope bridge}
田野: {麦田: a wheat field, 稻田: a rice paddy, 梯田: rice terraces, 茶园: a tea plantation, 菜园: a vegetable garden, 牧场: a
    pasture, 草原: a grassland, 村庄: a village, 小路: a country path, 草垛: hay bales, 篱笆: a wooden fence, 风车: a windmill
    | wind turbines, 拖拉机: a tractor, 葡萄园: a vineyard, 稻草人: a scarecrow, 谷仓: a barn, 棉田: a cotton field, 大棚: a greenhouse,
  收割机: a combine harvester}
麦田: {麦穗: ears of wheat}
草原: {蒙古包: a yurt, 经幡: prayer flags}
村庄: {炊烟: smoke from a chimney, 水井: a water well, 石磨: a millstone, 土楼: a Fujian tulou}
风景: {沙漠: a desert, 戈壁: a barren plain, 绿洲: an oasis, 盐湖: a salt flat}
公路: {隧道: a tunnel, 路牌: a road sign | a signboard, 加油站: a gas station, 车流: traffic}
城市: {高楼: skyscrapers | tall buildings, 街道: a city street, 广场: a city square, 小镇: a small town, 车站: a railway station,
  机场: an airport, 集市: a market, 商场: a shopping mall, 小店: a small shop, 餐厅: a restaurant, 博物馆: a museum, 医院: a hospital,
  游乐场: an amusement park, 动物园: a zoo, 体育场: a stadium, 工地: a construction site, 工厂: a factory, 铁塔: the Eiffel Tower
    | a TV tower, 电影院: a cinema, 酒店: a hotel, 屋顶: rooftops}
高楼: {公寓: an apartment block, 写字楼: a glass office building, 天际线: a city skyline}
街道: {小巷: a narrow alley, 路灯: a street lamp, 路口: a crosswalk | traffic lights, 台阶: stone steps, 涂鸦: graffiti, 邮筒: a
    mailbox, 电话亭: a phone booth, 橱窗: a shop window, 消防栓: a fire hydrant, 停车场: a parking lot, 站台: a bus stop, 海报: posters
    on a wall}
城市夜景: {霓虹: neon signs, 夜市: a night market, 车灯: light trails of cars}
小店: {超市: a supermarket, 书店: a bookshop, 花店: a flower shop, 面包店: a bakery, 理发店: a barbershop, 服装店: a clothes shop,
  便利店: a convenience store}
餐厅: {咖啡馆: a cafe, 食堂: a canteen, 酒吧: a bar, 茶馆: a teahouse, 大排档: a food stall}
医院: {病床: a hospital bed, 药片: pills, 听诊器: a stethoscope, 口罩: a face mask, 救护车: an ambulance}
游乐场: {摩天轮: a Ferris wheel, 木马: a carousel, 过山车: a roller coaster, 碰碰车: bumper cars}
工地: {吊车: a tower crane, 挖掘机: an excavator, 脚手架: scaffolding}
雕像: {佛像: a Buddha statue, 石狮: a stone lion, 纪念碑: a monument, 兵马俑: the terracotta warriors}
房子: {老屋: an old rural house, 木屋: a wooden cabin, 庭院: a courtyard, 阳台: a balcony, 红墙: a red wall, 寺庙: a temple, 古塔: a
    pagoda, 亭子: a Chinese pavilion, 城堡: a castle, 宫殿: a palace, 古镇: an ancient Chinese town, 城墙: an old city wall,
  教堂: a church, 钟楼: a clock tower, 金字塔: a pyramid, 别墅: a villa, 茅屋: a thatched cottage, 屋檐: tiled eaves, 砖墙: a brick
    wall, 废墟: ruins, 拱门: an archway, 石柱: stone columns, 清真寺: a mosque, 穹顶: a dome, 长廊: a corridor, 牌坊: a Chinese
    memorial arch, 四合院: a siheyuan, 吊脚楼: stilt houses, 窑洞: a cave dwelling, 洋房: a European townhouse, 仓库: a warehouse,
  车库: a garage, 烟囱: a chimney, 水塔: a water tower, 树屋: a treehouse, 剧场: an opera house, 天文台: an observatory, 碉楼: a
    watchtower, 门廊: a porch, 栏杆: iron railings}
寺庙: {香炉: an incense burner, 鸟居: a torii gate}
宫殿: {故宫: the Forbidden City, 天坛: the Temple of Heaven, 布达拉宫: the Potala Palace}
城墙: {长城: the Great Wall of China, 城门: a city gate}
窗: {窗帘: curtains, 窗花: Chinese paper cuttings, 彩窗: stained glass, 风铃: wind chimes}
门: {春联: Spring Festival couplets, 福字: the Chinese character fu on red paper, 门环: a door knocker, 门锁: a padlock}
公园: {长椅: a park bench, 喷泉: a fountain, 秋千: a swing, 滑梯: a playground slide, 园林: a Chinese garden, 跷跷板: a seesaw,
  吊床: a hammock, 花坛: a flower bed}
房间: {厨房: a kitchen, 客厅: a living room, 床: a bed, 餐桌: a dining table, 椅子: a chair, 镜子: a mirror, 书架: a bookshelf,
  楼梯: a staircase, 风扇: an electric fan, 纸箱: cardboard boxes, 篮子: a basket, 收音机: a radio, 电话: an old telephone, 办公室: an
    office, 浴缸: a bathtub, 衣柜: a wardrobe, 洗衣机: a washing machine, 地毯: a rug, 柜子: a cabinet, 扫帚: a broom, 水桶: a
    bucket, 洗手池: a sink, 空调: an air conditioner, 卧室: a bedroom, 书房: a study room, 浴室: a bathroom, 阁楼: an attic,
  梳妆台: a dressing table, 鞋柜: a shoe rack, 衣架: clothes hangers, 毛巾: towels, 牙刷: toothbrushes, 肥皂: soap, 熨斗: a clothes
    iron, 吸尘器: a vacuum cleaner, 暖气: a radiator, 屏风: a folding screen}
厨房: {冰箱: a refrigerator, 锅: a cooking pot | a wok, 碗筷: bowls and chopsticks, 炉火: a stove with a fire | a fireplace,
  烤箱: an oven, 水壶: a kettle, 盘子: plates, 刀叉: cutlery, 砧板: a cutting board, 围裙: an apron, 蒸笼: a bamboo steamer, 罐子: glass
    jars, 微波炉: a microwave, 电饭煲: a rice cooker, 榨汁机: a blender, 面包机: a toaster, 擀面杖: a rolling pin, 菜刀: a kitchen
    knife, 勺子: spoons}
客厅: {沙发: a sofa, 电视: a television, 茶几: a coffee table}
床: {枕头: pillows, 被子: a quilt}
椅子: {摇椅: a rocking chair, 板凳: a stool}
办公室: {办公桌: an office desk, 会议: a business meeting, 日历: a calendar, 打印机: a printer, 白板: a whiteboard, 文件: piles of
    documents}
汽车: {公交车: a bus, 出租车: a taxi, 卡车: a truck, 车窗: the view from a car window, 校车: a school bus, 跑车: a sports car, 赛车: a
    racing car, 越野车: a jeep, 老爷车: a vintage car, 面包车: a van, 房车: a camper van, 消防车: a fire engine, 警车: a police
    car, 方向盘: a steering wheel, 车轮: a wheel, 后视镜: a rear-view mirror}
火车: {高铁: a high-speed train, 地铁: a subway, 电车: a tram, 铁轨: railway tracks, 车票: a ticket, 蒸汽火车: a steam locomotive,
  车厢: the inside of a train}
飞机: {机翼: an airplane wing from the window, 直升机: a helicopter, 战机: a fighter jet, 机舱: an airplane cabin, 无人机: a drone}
小船: {轮船: a large ship, 帆船: a sailboat, 渔船: a fishing boat, 游艇: a yacht, 快艇: a speedboat, 竹筏: a bamboo raft, 乌篷船: a
    gondola}
轮船: {邮轮: a cruise ship, 货轮: a container ship, 渡轮: a ferry, 军舰: a warship}
自行车: {三轮车: a tricycle, 山地车: a mountain bike, 滑板车: a kick scooter, 头盔: a helmet}
乐器: {吉他: a guitar, 钢琴: a piano, 小提琴: a violin, 鼓: drums, 古筝: a guzheng, 笛子: a flute, 唱片: a vinyl record, 二胡: an
    erhu, 琵琶: a pipa lute, 萨克斯: a saxophone, 小号: a trumpet, 手风琴: an accordion, 口琴: a harmonica, 竖琴: a harp, 乐谱: sheet
    music, 音箱: loudspeakers, 唢呐: a suona, 古琴: a guqin, 锣: a gong, 单簧管: a clarinet, 圆号: a French horn, 长号: a trombone,
  木琴: a xylophone, 班卓琴: a banjo, 管风琴: a pipe organ, 铃铛: bells}
钢琴: {弹琴: a person playing the piano, 电子琴: a synthesizer}
小提琴: {大提琴: a cello}
吉他: {贝斯: a bass guitar, 尤克里里: a ukulele}
舞台: {唱歌: a person singing, 乐队: a band playing, 演唱会: a concert, 京剧: Peking opera, 杂技: acrobats, 剧院: a theatre, 乐团: an
    orchestra, 演讲: a person giving a speech, 木偶: puppets, 面具: a person in a mask, 小丑: a clown}
唱歌: {歌手: a singer on stage, 话筒: a microphone, 合唱: a choir}
衣服: {围巾: a scarf, 毛衣: a sweater, 裙子: a dress, 西装: a suit and tie, 旗袍: a qipao, 汉服: hanfu, 手套: gloves, 毛线: knitting
    yarn, 缝纫机: a sewing machine, 大衣: a coat, 衬衫: a shirt, 牛仔裤: jeans, 袜子: socks, 和服: a kimono, 泳衣: a swimsuit, 球衣: a
    sports jersey, 睡衣: pyjamas, 晾衣绳: laundry on a line, 布料: patterned fabric, 纽扣: buttons, 刺绣: embroidery, 羽绒服: a
    down jacket, 卫衣: a hoodie, 短裤: shorts, 领带: a necktie, 腰带: a belt, 披肩: a shawl, 夹克: a leather jacket}
鞋: {小鞋: baby shoes, 球鞋: sneakers, 高跟鞋: high heels, 靴子: boots, 拖鞋: slippers}
帽子: {草帽: a straw hat, 皇冠: a crown}
眼镜: {墨镜: sunglasses}
玩具: {玩具熊: a teddy bear, 积木: building blocks | Lego, 泡泡: soap bubbles, 布娃娃: a doll, 皮球: a toy ball, 纸飞机: a paper
    plane, 玩具车: a toy car, 拼图: a jigsaw puzzle, 魔方: a Rubik's cube, 机器人: a robot, 手办: a figurine, 恐龙: a dinosaur,
  弹珠: marbles, 纸鹤: origami, 玩偶: a plush toy, 陀螺: a spinning top, 存钱罐: a piggy bank}
游戏: {下棋: chess | Chinese chess, 麻将: mahjong, 扑克: playing cards, 手柄: a game controller, 骰子: dice, 飞镖: darts}
灯光: {蜡烛: candles, 台灯: a desk lamp, 彩灯: string lights, 吊灯: a chandelier, 灯泡: a light bulb, 油灯: an oil lamp, 光斑: bokeh
    lights, 手电: a flashlight}
灯笼: {花灯: a lantern festival, 孔明灯: sky lanterns, 中国结: a Chinese knot, 南瓜灯: a jack-o'-lantern, 河灯: floating lanterns}
烟花: {鞭炮: firecrackers, 仙女棒: a sparkler}
书: {读书: a person reading, 写字: a person writing, 本子: a notebook, 报纸: a newspaper, 试卷: an exam paper, 杂志: magazines,
  字典: a dictionary, 漫画: comics, 绘本: a picture book, 打字机: a typewriter, 便签: sticky notes}
笔: {蜡笔: crayons | coloured pencils, 毛笔: a calligraphy brush, 尺子: a ruler, 文具: stationery}
画: {画画: a person painting, 书法: Chinese calligraphy, 水墨画: a Chinese ink painting, 颜料: paints and a palette, 素描: a
    pencil sketch, 壁画: a mural, 卡通: a cartoon, 图案: an abstract pattern}
校园: {教室: a classroom, 操场: a school sports ground, 图书馆: a library, 宿舍: a dormitory, 校服: school uniforms, 学士帽: graduation
    caps and gowns, 实验室: a laboratory, 书包: a schoolbag, 校门: a school gate, 礼堂: a lecture hall}
教室: {黑板: a blackboard, 课桌: school desks, 地球仪: a globe, 算盘: an abacus, 计算器: a calculator}
实验室: {显微镜: a microscope, 试管: test tubes}
奖杯: {奖牌: a medal, 证书: a certificate, 领奖台: a winners' podium}
电脑: {键盘: a keyboard, 鼠标: a computer mouse, 平板: a tablet, 屏幕: a screen, 电路板: a circuit board}
相机: {镜头: a camera lens, 胶卷: a roll of film, 三脚架: a tripod}
照片: {相册: a photo album, 拍立得: polaroids}
钟: {手表: a wristwatch, 闹钟: an alarm clock, 沙漏: an hourglass, 怀表: a pocket watch}
信: {贺卡: a greeting card, 明信片: a postcard, 邮票: postage stamps}
地图: {指南针: a compass, 护照: a passport}
背包: {手提包: a handbag, 钱包: a wallet, 购物袋: shopping bags}
项链: {耳环: earrings, 手镯: a bracelet, 珍珠: pearls, 宝石: gemstones, 玉佩: a jade pendant}
口红: {香水: perfume, 化妆品: cosmetics, 美甲: painted nails}
瓷器: {陶罐: pottery, 青花瓷: blue and white porcelain}
礼物: {丝带: ribbons, 圣诞袜: Christmas stockings, 圣诞老人: Santa Claus, 彩纸: confetti}
工具: {锤子: a hammer, 剪刀: scissors, 锄头: a hoe | a shovel, 扳手: a wrench, 梯子: a ladder, 齿轮: gears | machinery, 绳子: a
    rope, 铁链: a rusty chain, 锯子: a saw, 手推车: a wheelbarrow, 喷壶: a watering can, 渔网: fishing nets, 电钻: a power drill,
  螺丝刀: a screwdriver, 钳子: pliers, 卷尺: a tape measure, 斧头: an axe, 刷子: paint brushes, 螺丝: nuts and bolts, 放大镜: a
    magnifying glass, 秤: weighing scales}
帐篷: {露营: people camping, 睡袋: a sleeping bag}
石头: {鹅卵石: pebbles, 水晶: a crystal, 化石: a fossil}
硬币: {钞票: banknotes}
阳光: {日出: a sunrise, 夕阳: a sunset}
夕阳: {晚霞: red clouds at dusk}
白云: {云海: a sea of clouds}
摩托车: {电动车: a scooter}
豹子: {猎豹: a cheetah}
湖: {倒影: a reflection in water, 池塘: a pond, 涟漪: ripples on water}
草地: {小草: blades of grass}
鲸鱼: {虎鲸: an orca, 白鲸: a beluga}
海豹: {海狮: a sea lion, 海象: a walrus}
