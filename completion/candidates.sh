# Lists what may complete the last word of a command line, for both bash and zsh. It learns all that
# it knows from the command's -help and -arch=list, so it fits whichever version is installed.
#
# usage: sh candidates.sh COMMAND [WORD]... LAST-WORD
#
# The first line printed is `words`, `files` or `command`. The second is the start of the last word
# that is already settled, such as `-arch=skl,`. For `words`, each further line is a word, a tab and
# its description.

program=$1
shift
previous='' word='' dashes=''
for next; do
    previous=$word word=$next
    [ "$previous" != -- ] || dashes=seen
done

"$program" -help 2>/dev/null </dev/null |
    PROGRAM=$program PREVIOUS=$previous WORD=$word DASHES=$dashes awk '
# Words of the form "a (the default), b or c", up to any semicolon or colon.
function print_choices(text,    words, count, i) {
    sub(/[;:].*/, "", text)
    gsub(/ \([^)]*\)/, "", text)
    if (text !~ /^[^ ]+(, [^ ]+)*,? or [^ ]+$/)
        return
    count = split(text, words, /,? or |, /)
    for (i = 1; i <= count; i++)
        if (words[i] !~ /,/)
            print words[i] "\t"
}

function print_architectures(is_first,    name) {
    while (("\"$PROGRAM\" -arch=list 2>/dev/null </dev/null" | getline) > 0) {
        name = $1
        if (sub(/^ +[^ ]+ */, ""))
            print name "\t" $0
    }
    if (is_first)
        print "list\tlist the architectures"
}

function complete_value(name, settled, typed,    has_items) {
    if (value[name] ~ /LIST|FILES/ && (has_items = match(typed, /.*,/)))
        settled = settled substr(typed, 1, RLENGTH)
    print (value[name] ~ /FILE|FOLDER|DIR|PATH/ ? "files" : "words") "\n" settled
    if (name == "-arch")
        print_architectures(!has_items)
    else
        print_choices(text[name])
}

function complete_option(typed,    i, extra) {
    extra = typed ~ /^--/ && names[1] !~ /^--/ ? "-" : ""
    print "words\n"
    for (i = 1; i <= count; i++)
        print extra names[i] (needs_value[names[i]] ? "=" : "") "\t" text[names[i]]
}

# Where -name is an option, so is --name.
function known(name) {
    return (name in text) ? name : substr(name, 2)
}

/^Usage:.*--\]? PROGRAM/ { runs_program = 1 }

/^  --?[A-Za-z]/ {
    match($1, /^[-A-Za-z0-9_]+/)
    name = names[++count] = substr($1, 1, RLENGTH)
    value[name] = substr($1, RLENGTH + 1)
    needs_value[name] = value[name] ~ /^=/
    sub(/^ +[^ ]+ */, "")
    text[name] = $0
}

END {
    word = ENVIRON["WORD"]
    equals = index(word, "=")
    if (ENVIRON["DASHES"])
        print (runs_program ? "command" : "files") "\n"
    else if (word ~ /^-/ && equals)
        complete_value(known(substr(word, 1, equals - 1)), substr(word, 1, equals),
                       substr(word, equals + 1))
    else if (word ~ /^-/)
        complete_option(word)
    else if (ENVIRON["PREVIOUS"] ~ /^-/ && needs_value[known(ENVIRON["PREVIOUS"])])
        complete_value(known(ENVIRON["PREVIOUS"]), "", word)
    else
        print "files\n" (word ~ /^@/ ? "@" : "")
}'
