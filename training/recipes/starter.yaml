# The second stage of the bundled model: starter-base, trained further on the poems that have most to see.
base: starter-base.yaml
output_dir: runs/starter
start_from: runs/starter-base
vivid_share: 0.6
imagined_share: 0.75
levels: {0: [5, 1], 1: [5, 4, 2, 1], 2: [5, 4, 3, 2, 1]}
generation:
  reuse_penalty: 2.0
  reading_bias: 6.0
  candidates: 6
training:
  seed: 1
pretraining:
  num_train_epochs: 3
  learning_rate: 2e-3
  muon_learning_rate: 4e-3
curriculum:
  num_train_epochs: 3
  negative_loss: pairwise
  learning_rate: 5e-5
  muon_learning_rate: 1e-4

# What today's photos show, under the character that a classical poet would use for it. Model-written.
# A character's row of the token table moves towards its glosses, so a lighthouse reads as 塔 and a sofa as 榻.
glosses:
  # Streets and travel
  街: [a city street, a busy shopping street]
  巷: [a narrow alley between houses]
  市: [a market with stalls, a crowded downtown]
  城: [a city skyline, a castle]
  楼: [tall buildings, an apartment block]
  塔: [a tower, a lighthouse]
  村: [a village, a farm]
  屋: [a house, a wooden cabin]
  茅: [a thatched hut]
  寺: [a temple, a church]
  宫: [a palace]
  亭: [a pavilion in a park]
  墙: [a brick wall, graffiti on a wall]
  门: [a door, a gate]
  阶: [a staircase]
  碑: [a gravestone, a monument]
  店: [a shop front]
  桥: [a bridge, a pier]
  路: [a road, a highway]
  车: [a car, a bus, a train]
  轮: [a bicycle, a ferris wheel]
  骑: [a person riding a motorcycle, a person riding a horse]
  翼: [an airplane in the sky]
  舟: [a small boat, a kayak]
  船: [a ship in a harbour]
  旗: [a flag]
  帐: [a camping tent]
  灯: [a lamp, street lights and neon signs]
  烟: [smoke from chimneys, fireworks]
  火: [a fire, a campfire]
  # People
  童: [a little boy, children playing]
  儿: [a baby, a toddler]
  女: [a girl, a young woman]
  郎: [a young man]
  翁: [an old man]
  妪: [an old woman]
  友: [a group of friends]
  客: [a traveller with a backpack, tourists]
  众: [a crowd of people]
  侣: [a couple in love]
  婚: [a wedding]
  母: [a mother holding her child]
  笑: [a smiling face, a selfie]
  颜: [a close portrait of a face]
  歌: [a singer on a stage, a concert]
  舞: [people dancing]
  琴: [a piano, a person playing the guitar]
  球: [a football match, people playing with a ball]
  跃: [a person jumping in the air]
  奔: [people running a race]
  泳: [swimming]
  攀: [rock climbing]
  钓: [a person fishing]
  眠: [someone sleeping]
  衣: [clothes, a dress]
  履: [a pair of shoes]
  伞: [an umbrella]
  # Food
  饭: [a bowl of rice, a home-cooked meal]
  饼: [bread, a pizza, a cake]
  面: [a bowl of noodles]
  羹: [a bowl of soup, a hot pot]
  肉: [grilled meat, a hamburger]
  蔬: [vegetables, a salad]
  盘: [a plate of food]
  宴: [people at a dinner table, a restaurant]
  甜: [ice cream, sweets and desserts]
  果: [fresh fruit, apples and berries]
  橘: [oranges and lemons]
  瓜: [a watermelon, a pumpkin]
  茶: [a cup of tea, a cup of coffee]
  酒: [a glass of wine, beer in a bar]
  # Pets and other animals
  猫: [a cat, a kitten]
  犬: [a dog, a puppy]
  兔: [a rabbit]
  鼠: [a hamster, a squirrel]
  鱼: [fish in an aquarium, a dolphin]
  龟: [a turtle]
  鸡: [chickens]
  猿: [a monkey]
  熊: [a bear, a panda]
  象: [an elephant]
  # Rooms
  室: [a living room, an empty room]
  床: [a bedroom with a bed]
  榻: [a sofa, an armchair]
  案: [a desk with a computer, an office]
  厨: [a kitchen]
  炉: [a fireplace]
  窗: [a window]
  帘: [curtains]
  镜: [a mirror]
  书: [books on a shelf, a person reading]
  学: [a classroom]
  瓶: [a bottle, a vase]
  烛: [candles]
  钟: [a clock]
  # Places that the old poets named otherwise
  峡: [a canyon]
  漠: [desert dunes]
  沙: [sand]
  园: [a park, a garden]
  田: [fields of crops]
  池: [a swimming pool, a pond]
  泉: [a fountain, a spring]

# These are so common that the frequency prior would make any unclear picture read as them, so they get none.
# The last seven are halves of words, such as 蝴蝶, which a reading would have the model write alone.
function_words: "不有来生一此是子中前去到相两然皆便乃上下时知无何为之自我在更已未得如与可亦又只也其所以而于者但若将应欲能还却犹莫岂非\
  谁君吾尔余予今曾须正多大小三四五十千万百事物作成出入见看过从同蝴鹉蜓蟀蟆蜍鸯"
