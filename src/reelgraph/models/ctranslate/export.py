"""Converts the Whisper in one folder into another. It is run as a process of its own."""

import sys

from ctranslate2.converters import TransformersConverter
from transformers import WhisperFeatureExtractor, WhisperTokenizerFast

if __name__ == "__main__":
    source, target = sys.argv[1:]
    TransformersConverter(source).convert(target, quantization="int8", force=True)
    WhisperFeatureExtractor.from_pretrained(source).save_pretrained(target)
    WhisperTokenizerFast.from_pretrained(source).backend_tokenizer.save(f"{target}/tokenizer.json")
