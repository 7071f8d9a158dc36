// Exclusive prefix sum over a workgroup of 256, of values of the type `Summand`.

struct Scanned {
    before: Summand,
    total: Summand,
}

// Sixteen rows of sixteen. A row's seventeenth place holds its total, and keeps the rows in different banks.
var<workgroup> scan_rows: array<Summand, 272>;

fn workgroup_scan(value: Summand, lane: u32) -> Scanned {
    let row = lane / 16u;
    workgroupBarrier();
    scan_rows[lane + row] = value;
    workgroupBarrier();
    if lane < 16u {
        var sum = Summand();
        for (var column = 0u; column < 16u; column++) {
            let next = scan_rows[17u * lane + column];
            scan_rows[17u * lane + column] = sum;
            sum += next;
        }
        scan_rows[17u * lane + 16u] = sum;
    }
    workgroupBarrier();
    var scanned = Scanned(scan_rows[lane + row], Summand());
    for (var other = 0u; other < 16u; other++) {
        let sum = scan_rows[17u * other + 16u];
        scanned.before += select(Summand(), sum, other < row);
        scanned.total += sum;
    }
    return scanned;
}
