/* A helper that its author forgot to hide. */
int forgotten_helper(void) { return 1; }
