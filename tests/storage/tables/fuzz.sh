#!/usr/bin/env bash
# Fuzzes the table reader under the address and undefined-behaviour sanitizers, for ten minutes
# unless libFuzzer flags say otherwise. Needs the packages clang-22, libclang-rt-22-dev and zstd.
set -euo pipefail

root=$(readlink -f "$(dirname "$0")/../../..")
build=$root/build/fuzz
gcc=$(dirname "$(readlink -f "$(g++ -print-libgcc-file-name)")")

cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-22 \
  -DCMAKE_CXX_FLAGS="-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all \
    --gcc-install-dir=$gcc -gline-tables-only -D_GLIBCXX_ASSERTIONS"
cmake --build "$build" --target reader_fuzz --parallel 2

# An input is a byte of options, then the five tables with \036 between them.
mkdir -p "$build/corpus"
cd "$build/corpus"
visits='user,item,rating,timestamp\nkim,soup,4.5,2024-03-01T19:30:00+01:00\nlee,"a ""b""",up,1.7e9\n'
printf '\0%b' "$visits"'\036group,user\ng,kim\ng,lee\n\036group,item,date\ng,soup,13/01/2024\n'\
'\036user,friend\nkim,lee\n\036item,title,tags,available\nsoup,"Soup, é",hot|wet,no\n' >five
printf '\100sep=;\r\nBooking;Members;Venue;Date;Time\r\n1;{a,b};x;3 Mar 24;7:30 PM\r\n' >bookings
printf '\0%b' '1::2::5::978300760\n\036\036\036\0362::Up (2009)::Drama\n' >movielens
printf '\0%b' '1:\n7,3,2005-09-06\n' >netflix
printf '\100%b' '| userId | movieId | plays |\n|---|---|---|\n| 007 | 7.0 | 1,200 |\n(1 row)\n' >drawn
printf %b "$visits" >../ratings.csv
for packer in gzip zstd; do { printf '\200' && $packer <../ratings.csv; } >"by-$packer"; done
{ printf '\200' && (cd .. && cmake -E tar cf seed.zip --format=zip ratings.csv && cat seed.zip); } >zip

cd "$build"
exec tests/storage/tables/reader_fuzz corpus -max_total_time=600 -max_len=4096 "$@"
