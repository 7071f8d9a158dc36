// The row and column of tile `index`. Tiles go down strips of eight rows, so those that run together share their
// factors in the cache.
fn tile_at(index: u32, tiles: vec2u) -> vec2u {
    let first_row = index / (8u * tiles.y) * 8u;
    let height = min(8u, tiles.x - first_row);
    let within = index - first_row * tiles.y;
    return vec2u(first_row + within % height, within / height);
}
