# The twelfth stage of the bundled model: verdicts on drafts that the critic chose, and more acrostics.
base: plain-9.yaml
output_dir: runs/plain-10
start_from: runs/plain-9
plain_poems: [22000, 77635]
stressed_poems: 5055
lyric_poems: 26024
stressed_lyrics: 1232
judged_poems: 90155
stressed_judged: 29978
acrostic_stress: 1
rehearsed_share: 0.1

training:
  seed: 11
pretraining:
  learning_rate: 8e-4
  muon_learning_rate: 1.6e-3
