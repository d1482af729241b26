# The forms that are saved with a Chinese processor. processing/patterns.py explains the patterns.

# Without tones a model drifts into the rambling old style, and rhymes level words with oblique ones.
usual_tones: "_-_|_-|/_|_-_|-/_|_-_||/_-_|_--"

book_names:
  {新韵: xinyun, 中华新韵: xinyun, 十四韵: xinyun, 平水: pingshui, 平水韵: pingshui, 词林: cilin, 词林正韵: cilin}

# A regulated form has four patterns: it opens on either tone, and its first line rhymes or not. A poem takes the first
# that fits. These fix the even places and the last, and processing/metre.py has the rules for the others.
forms:
  五言: [_____]
  七言: [_______]
  五言绝句: &five4
    - "_|_-|/_-_|-a/_-_||/_|_--a"
    - "_-_||/_|_--a/_|_-|/_-_|-a"
    - "_|_--a/_-_|-a/_-_||/_|_--a"
    - "_-_|-a/_|_--a/_|_-|/_-_|-a"
  五绝: *five4
  七言绝句: &seven4
    - "_-_|_-|/_|_-_|-a/_|_-_||/_-_|_--a"
    - "_|_-_||/_-_|_--a/_-_|_-|/_|_-_|-a"
    - "_-_|_--a/_|_-_|-a/_|_-_||/_-_|_--a"
    - "_|_-_|-a/_-_|_--a/_-_|_-|/_|_-_|-a"
  七绝: *seven4
  绝句: *seven4
  五言律诗: &five8
    - "_|_-|/_-_|-a/_-_||/_|_--a/_|_-|/_-_|-a/_-_||/_|_--a"
    - "_-_||/_|_--a/_|_-|/_-_|-a/_-_||/_|_--a/_|_-|/_-_|-a"
    - "_|_--a/_-_|-a/_-_||/_|_--a/_|_-|/_-_|-a/_-_||/_|_--a"
    - "_-_|-a/_|_--a/_|_-|/_-_|-a/_-_||/_|_--a/_|_-|/_-_|-a"
  五律: *five8
  七言律诗: &seven8
    - "_-_|_-|/_|_-_|-a/_|_-_||/_-_|_--a/_-_|_-|/_|_-_|-a/_|_-_||/_-_|_--a"
    - "_|_-_||/_-_|_--a/_-_|_-|/_|_-_|-a/_|_-_||/_-_|_--a/_-_|_-|/_|_-_|-a"
    - "_-_|_--a/_|_-_|-a/_|_-_||/_-_|_--a/_-_|_-|/_|_-_|-a/_|_-_||/_-_|_--a"
    - "_|_-_|-a/_-_|_--a/_-_|_-|/_|_-_|-a/_|_-_||/_-_|_--a/_-_|_-|/_|_-_|-a"
  七律: *seven8
  律诗: *seven8
