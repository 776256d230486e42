"""The sweeper page's routes: play, hints, the analyser, and the bridge to the catabots."""
