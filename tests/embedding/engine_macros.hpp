// Macros of game engines, Qt and <windows.h>. Each is made to break the code that it expands in.
#pragma once

#define check(...) @
#define checkf(...) @
#define verify(...) @
#define ensure(...) @
#define min(...) @
#define max(...) @
#define TEXT(...) @
#define PI @
#define ERROR @
#define NO_ERROR @
#define OPTIONAL @
#define IN @
#define OUT @
#define DELETE @
#define CONST @
#define VOID @
#define TRUE @
#define FALSE @
#define IGNORE @
#define INFINITE @
#define ABSOLUTE @
#define RELATIVE @
#define GetMessage @
#define interface @
#define near @
#define far @
#define small @
#define slots @
#define signals @
#define emit @
#define foreach @
#define forever @
