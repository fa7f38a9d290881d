"""From a subgraph to a sentence, and from events to a paragraph, whose words cite entities."""
