/* Shell completions, made from the option table. */
#include <string.h>

#include "cli/help.h"

enum { CHOICES_SIZE = 400 };

static const char *choices_of(const struct option_row *row, char text[CHOICES_SIZE])
{
    return row->choices ? join_names(row->choices, " ", text, CHOICES_SIZE) : "";
}

/* The help's first clause, less the characters that would need quoting in some shell. */
static void print_brief_help(const struct option_row *row)
{
    size_t length = strcspn(row->help, ";(");
    for (size_t i = 0; i < length; i++) {
        if (!strchr("'[]:", row->help[i]))
            putchar(row->help[i]);
    }
}

static void print_bash_case(const struct option_row *row)
{
    char text[CHOICES_SIZE];
    printf("    --%s", row->name);
    if (row->letter)
        printf(" | -%c", row->letter);
    printf(")\n");
    if (row->flags & OPTION_OPTIONAL)
        printf("        [[ $joined ]] &&");
    printf("        words='%s' files=%s ;;\n", choices_of(row, text),
           row->flags & OPTION_PATH ? "-f" : "");
}

void print_bash_completions(void)
{
    printf("_mandelbrot() {\n"
           "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}\n"
           "    local joined='' files=-f words='");
    for (size_t i = 0; option_at(i); i++)
        printf("--%s ", option_at(i)->name);
    printf("'\n"
           "    [[ $word == -* ]] || words=''\n"
           "    if [[ $word == = ]]; then\n"
           "        joined=1 word=''\n"
           "    elif [[ $option == = ]]; then\n"
           "        joined=1 option=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    fi\n"
           "    case $option in\n");
    for (size_t i = 0; option_at(i); i++) {
        if (option_at(i)->argument)
            print_bash_case(option_at(i));
    }
    printf("    esac\n"
           "    mapfile -t COMPREPLY < <(compgen ${files:+-f} -W \"$words\" -- \"$word\")\n"
           "    [[ -z $files ]] || compopt -o filenames 2>/dev/null || true\n"
           "}\n"
           "complete -F _mandelbrot mandelbrot\n");
}

static void print_zsh_option(const struct option_row *row)
{
    char text[CHOICES_SIZE];
    bool is_optional = row->flags & OPTION_OPTIONAL;
    const char *joint = is_optional ? "=-" : "=";
    if (row->letter)
        printf("  {-%c%s,--%s%s}'[", row->letter, row->argument ? "+" : "", row->name,
               row->argument ? joint : "");
    else
        printf("  '--%s%s[", row->name, row->argument ? joint : "");
    print_brief_help(row);
    putchar(']');
    if (row->argument)
        printf("%s:%s:", is_optional ? ":" : "", row->argument);
    if (row->choices && row->flags & OPTION_PATH)
        printf("{compadd %s; _files}", choices_of(row, text));
    else if (row->choices)
        printf("(%s)", choices_of(row, text));
    else if (row->argument)
        printf("%s", row->flags & OPTION_PATH ? "_files" : " ");
    printf("' \\\n");
}

void print_zsh_completions(void)
{
    printf("#compdef mandelbrot\n_arguments -s \\\n");
    for (size_t i = 0; option_at(i); i++)
        print_zsh_option(option_at(i));
    printf("  '*:file:_files'\n");
}

void print_fish_completions(void)
{
    for (size_t i = 0; option_at(i); i++) {
        const struct option_row *row = option_at(i);
        char text[CHOICES_SIZE];
        printf("complete -c mandelbrot -l %s", row->name);
        if (row->letter)
            printf(" -s %c", row->letter);
        if (row->argument && !(row->flags & OPTION_OPTIONAL))
            printf(" %s", row->flags & OPTION_PATH ? "-r" : "-x");
        else if (row->argument)
            printf(" -f");
        if (row->choices)
            printf(" -a '%s'", choices_of(row, text));
        printf(" -d '");
        print_brief_help(row);
        printf("'\n");
    }
}
