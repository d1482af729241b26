"""From a corpus and a pool of pictures to the levelled e-passages of section 5.1."""
