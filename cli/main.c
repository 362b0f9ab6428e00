#include "cli.h"

int main(int argc, char **argv) {
    return eh_main(argc, argv, NULL);
}
