// Two steps pass the board back and forth between two buffers.
// Each run carries on where the last one stopped.
kernel void generation(global const uchar* cells, global uchar* next)
{
    int x = get_global_id(0), width = get_global_size(0);
    int y = get_global_id(1), height = get_global_size(1);

    int alive = 0;
    for (int i = 0; i < 9; i++) {
        int column = (x + width + i % 3 - 1) % width;
        int row = (y + height + i / 3 - 1) % height;
        alive += cells[row * width + column];
    }
    int at = y * width + x;
    next[at] = alive == 3 || (alive == 4 && cells[at]);
}
