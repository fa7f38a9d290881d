"""From a query and the frames that the indexes found for it, to ranked moments."""
