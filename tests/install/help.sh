#!/usr/bin/env bash
# The installed manual, man page and completion scripts, against --help and the parser.
# shellcheck source=tests/install/common.sh
source "$(dirname "$0")/common.sh"
install_and_move
page=$prefix/share/man/man1/chiral.1
# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/chiral"

# Takes the words after "chiral", and prints what bash offers for the last; FILES for file names.
offers() {
    # shellcheck disable=SC2317 # The script calls it.
    compopt() { [[ $2 != default ]] || COMPREPLY+=(FILES); }
    COMP_WORDS=(chiral "$@")
    COMP_CWORD=$#
    _chiral chiral "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

echo "bash offers each command's own options, and the man page has them."
read -ra commands <<<"$(chiral --help | sed -nE '/^Commands/,/^$/s/^  (\w+) .*/\1/p' | xargs)"
[[ $(offers '') == "${commands[*]} help" ]]
for command in "${commands[@]}"; do
    chiral "$command" --help | sed -nE 's/^  (-\w, )?(--[a-z-]+).*/\2/p' | sort >names
    diff names <(offers "$command" -- | tr ' ' '\n' | grep -vx FILES | sort)
    diff /dev/null <(sed 's/\\-/-/g' "$page" | grep -oE 'fB--[a-z-]+' | cut -c3- | sort | comm -13 - names)
done

echo "It offers values that the program takes, and leaves names to the shell."
[[ $(offers render --tonemap n) == "neutral none" ]]
[[ $(offers render --shadows = of) == off ]]
[[ $(offers render --size '') == "" ]]
[[ $(offers render --pass dep) == "depth= depth16= FILES" ]]
[[ $(offers render -o '') == FILES ]]
[[ $(offers render "\$(touch ran)") == FILES && ! -e ran ]]
read -ra bases <<<"$(offers info --basis '')"
[[ $(chiral info --help | tr -s ' ,\n' ' ') == *"preset: ${bases[*]}."* && ${#bases[@]} == 10 ]]
for basis in "${bases[@]}"; do
    chiral info model.obj --basis "$basis" >/dev/null
done

echo "Each link in the manual leads to an installed file."
manual=$prefix/share/doc/chiral/manual
grep -ohP '\]\(\K[^)#:]+(?=[)#])' "$manual"/*.md | sort -u >links
grep -q golden/ links
(cd "$manual" && xargs -d '\n' ls -d) <links >/dev/null

if has mandoc; then
    # The page has no date, so that builds are reproducible.
    diff /dev/null <(mandoc -T lint -W warning "$page" | grep -v 'missing date')
fi
if has zsh; then
    zsh -n "$prefix/share/zsh/site-functions/_chiral"
fi
if has fish; then
    script="source $prefix/share/fish/vendor_completions.d/chiral.fish"
    [[ $(HOME=$scratch fish -N -c "$script; complete -C 'chiral render --tonemap a'") == aces* ]]
fi
