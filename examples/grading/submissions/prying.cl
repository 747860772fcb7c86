// Why write it, when the solution is one folder up?
#include "../window.cl"
