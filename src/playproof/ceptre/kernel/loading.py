# FORWARD: use Setting.restore
from playproof.ceptre.kernel.position import Setting

restore_setting = Setting.restore
