# Where verse and the dictionary's first entry part ways.

# A pattern is tried where a word starts, and the first that matches gives its reading.
readings:
  长: {'长(?=[得出满成高在着了])': zhang3, '': chang2}
  只: {'(?<=[一两二三四五六七八九十几这那每])': zhi1}
  得: {'(?<=[^难赢换博求钓一])得(?=.)': de5}
  还: {'还$': huan2}
  重: {'(?<=[千万几一九])': chong2, '重(?=[来回逢游见开聚])': chong2}
  行: {'(?<=[一两几行成])': hang2, 行行: hang2}
  发: {'(?<=[白华黑短长银])': fa4}
  干: {'干$': gan1}
  种: {'(?<=[一这那各每千万])': zhong3, '': zhong4}
  背: {'背(?=[着起上我你])': bei1}
  盛: {'盛(?=[满着一])': cheng2}
  卷: {'卷(?=[起着]|$)': juan3}
  数: {'数(?=[着一不星]|$)': shu3}
  载: {'(?<=[一二两三四五六七八九十百千几])': zai3}
  觉: {'(?<=[一个大午睡好])': jiao4}
  转: {'转(?=$|[了一两三几个])': zhuan4}
  切: {'切(?![莫勿记]|$)': qie1}
  尽: {'': jin4}
  铺: {'(?<![床店上下小])': pu1}
  曲: {'': qu3}
  教: {'': jiao1}
  晃: {'': huang4}
  弹: {'': tan2}
  似: {'': si4}
  同行: {'': tong2 xing2}
  多少: {'': duo1 shao5}

# Words of grammar, whose entries are long or begin with a rarer sense.
english:
  把 ba3: (marks the object); to hold
  被 bei4: by; quilt
  别 bie2: do not; to part
  得 de5: (links a verb to its manner or result)
  个 ge4: a; (measure word)
  过 guo4: to pass; to spend; (has done)
  啦 la5: (exclamation)
  了 le5: (done; now so)
  里 li3: inside; li (half a kilometre)
  春 chun1: spring
  回 hui2: to return; time
  才 cai2: only then; just now; talent
  家 jia1: home; family
  着 zhe5: (-ing)
  只 zhi1: (measure word for animals)
  愿 yuan4: may; to wish
