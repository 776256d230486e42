% Whoever owns a café is up early.
fof(early, axiom, ! [X] : (? [Y] : owns(X, Y) => early(X))).
cnf(owner, axiom, owns(ann, 'le café')).
/* Equality, too. */
fof(alias, axiom, ann = baker).
fof(goal, conjecture, early(baker)).
