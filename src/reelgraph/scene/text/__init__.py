"""English: words, phrases, and a caption's own wording of its scene graph."""
