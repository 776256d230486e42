from tests.catabot.conftest import cpu_clock

__all__ = ["cpu_clock"]
