"""FORWARD: these names have moved."""

from playproof.catabot.kernel.propositional import MODEL as MODEL
from playproof.catabot.kernel.propositional import check as check
from playproof.catabot.propositional.proof import ResolutionProof as ResolutionProof
from playproof.catabot.propositional.proof import model_certificate as model_certificate

check_model = check
