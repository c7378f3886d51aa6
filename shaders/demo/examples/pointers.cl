// Structs, byte stores, pointer casts and goto all work as they do in C.
typedef struct { uchar first, letters; } Alphabet;

void spell(uchar* cursor, const uchar* end, uint number, Alphabet alphabet)
{
next:
    *cursor++ = alphabet.first + number % alphabet.letters;
    number /= alphabet.letters;
    if (cursor < end) goto next;
}

kernel void words(global uchar* text, Alphabet alphabet)
{
    uint word;
    uchar* bytes = (uchar*)&word;
    spell(bytes, bytes + sizeof word, get_global_id(0), alphabet);
    ((global uint*)text)[get_global_id(0)] = word;

    if (get_global_id(0) == 30)
        printf("word 30 is %c%c%c%c, or %#x\n", bytes[0], bytes[1], bytes[2], bytes[3], word);
}
