"""Whisper on the processor, through faster-whisper and CTranslate2. Running it imports no torch."""
