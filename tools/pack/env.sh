# shellcheck shell=bash
# Source this from bash to use the programs of this pack.
SHOAL_PACK=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# A spare library is unpacked only where the host has none, since the compiler and Python search the same path.
shoal_installed=$(PATH="$PATH:/sbin:/usr/sbin" ldconfig -p 2>/dev/null)
for shoal_spare in "$SHOAL_PACK"/spare/*.gz; do
    shoal_library=$SHOAL_PACK/lib/$(basename "$shoal_spare" .gz)
    if [ -e "$shoal_spare" ] && [ ! -e "$shoal_library" ] &&
        [[ $shoal_installed != *$'\t'"${shoal_library##*/} "* ]]; then
        gzip -d <"$shoal_spare" >"$shoal_library.$$" && mv "$shoal_library.$$" "$shoal_library"
    fi
done
unset shoal_installed shoal_spare shoal_library

export SHOAL_PACK
export SHOAL_SOURCE_DIR="$SHOAL_PACK/source"
export SHOAL_BIN_DIR="$SHOAL_PACK/bin"
export PATH="$SHOAL_BIN_DIR:$PATH"
export LD_LIBRARY_PATH="$SHOAL_PACK/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export PYTHONPATH="$SHOAL_PACK/share/shoal/python${PYTHONPATH:+:$PYTHONPATH}"
