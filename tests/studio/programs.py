"""Small programs whose right answers can be worked out by hand."""

# Three coins give `buy` six matches, against three for `toss`.
MARKET = """\
coin : pred.  bun : pred.  luck : pred.  sold_out : pred.
stage market = {
  buy : coin * coin -o bun * "You buy a bun.".
  toss : coin -o luck.
  eat : bun * luck -o "A lucky bite.".
}
#interactive market.
shut : qui * stage market -o sold_out * "The market shuts.".
strategy thrifty = { ~toss. }
#never glut : bun * bun.
#never spendthrift : luck * luck.
#trace _ market { coin, coin, coin }.
"""

# The player calls, and then chance hides a side and shows it.
GUESS = """\
side : type.  heads : side.  tails : side.
turn : pred.  called side : pred.  secret side : pred.  won : pred.  lost : pred.
stage call = { say : turn * S : side -o called S. }
#interactive call.
flip : qui * stage call * S : side -o stage reveal * secret S.
stage reveal = {
  hit : called S * $secret S -o won * "Right!".
  miss : called S * $secret T * S <> T -o lost * "Wrong.".
}
#trace _ call { turn }.
"""

COUNTER = """\
nat : type.  #builtin NAT nat.
count nat : pred.
stage run = { tick : count N -o count (N + 1). }
#trace _ run { count 0 }.
"""

ECHO = """\
word : type.  yes : word.  no : word.
hear word : sense.  waiting : pred.  heard word : pred.
stage talk = { listen : waiting * hear W -o heard W * "You said {W}.". }
#interactive talk.
#trace _ talk { waiting }.
"""

# After `dive`, listing the moves means trying 40 ** 8 matches.
ABYSS = f"""\
nat : type.  #builtin NAT nat.
n nat : pred.  calm : pred.  deep : pred.
stage sea = {{
  dive : calm -o deep.
  float : $calm -o ().
  sink : deep * {" * ".join(f"$n {v}" for v in "ABCDEFGH")} * {" + ".join("ABCDEFGH")} > 999 -o ().
}}
#interactive sea.
#trace _ sea {{ calm, {", ".join(f"n {i}" for i in range(40))} }}.
"""

# Once `guess` is tried, its call has no definite answer.
SECRET_FAULT = """\
nat : type.  #builtin NAT nat.
share nat : pred.  any nat : bwd.  any _.
stage split = { halve : share 1 -o share 0.  guess : share 0 * any M -o share M. }
#interactive split.
#trace _ split { share 1 }.
"""

# Whoever takes the last stone wins. Ann does by leaving three, and cannot if she leaves four.
STONES = """\
nat : type.  #builtin NAT nat.
player : type = ann | bob.
rival player player : bwd.  rival ann bob.  rival bob ann.
turn player : pred.  stone nat : pred.  winner player : pred.
% How many stones lie in the row.
left nat : pred.
stage play = {
  take [by P, column N - K, caption "Take {K}"] :
    turn P * rival P Q * left N * K in 1..(min N 2)
    -o left (N - K) * turn Q * every { stone X * X >= N - K -o () }.
  win [priority 1] : left 0 * turn Q * rival Q P -o winner P * "{^P} has the last stone.".
}
#payoff P = 1 : winner P.
#board 5 1.
#tile stone X [column X, row 0, glyph "●", colour grey].
#legend "o" : stone X.
#trace _ play { "ooooo", left 5, turn ann }.
"""

# Ann draws from a hidden deck, and then guesses the card that is left. No rule has a caption.
BLIND = """\
player : type = ann.  card : type = jack | queen.
deck card : pred.  holds card : pred.  drawing : pred.  guessing : pred.  guessed card : pred.
#secret deck _.
stage play = {
  draw [by ann] : drawing * deck C -o holds C * guessing.
  guess [by ann] : guessing * $deck C * G : card -o guessed G.
}
#trace _ play { drawing, deck jack, deck queen }.
"""
