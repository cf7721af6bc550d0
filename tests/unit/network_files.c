/* Edge lists and Matrix Market files, and the agent tables that go with them. */
#include "loading.h"

#define MARKET "%%MatrixMarket matrix "

/* A triangle with a tail at its last agent, and the label of its first agent. */
static const struct {
    Sample sample;
    const char *first;
} variants[] = {
    {{"0 1\n0 2\n1 2\n2 3\n", "read 4 agents and 4 links; ids 0 to 3\n"}, NULL},
    {{"3,4\r\n1,2\r\n3,1\r\n2,3", "ids 1 to 4"}, "1"},
    {{"# Nodes: 4\n# FromNodeId\tToNodeId\n9\t10\n10\t9\n9\t200\n10\t200\n200\t9000000000\n",
      "do not appear"},
     "9"},
    {{"0 1\n1 0\n0 1\n0 2\n1 2\n2 2\n2 3\n", "merged: 2; self-loops dropped: 1"}, NULL},
    {{"0 1 {}\n0 2 {'w': 1, 'c': \"it's\"}\n1 2 {'w': 2, 'c': 1}\n2 3 {'w': 2, 'c': 1}\n",
      "ignored the attributes in braces"},
     NULL},
    {{"0 1 7 8\n0 2 7 8\n1 2 7 8\n2 3 7 8\n", "ignored column 3, column 4"}, NULL},
    {{"0 1 0,5\n0 2 0,5\n1 2 1,5\n2 3 2\n", NULL}, NULL},
    {{"0.0e+00 1.0e+00\n0.0 2.0\n01 2\n2 3\n", NULL}, NULL},
    {{"\ufeffSource;Target;Weight\n0;1;0,5\n0;2;1\n;;\n1;2;1\n2;3;1\n", "links begin at line 2"}, NULL},
    {{"Id,Weight,Target,Source\n7,1,0,1\n8,1,0,2\n9,1,1,2\n10,1,2,3\n", NULL}, NULL},
    {{",u,v\n0,0,1\n1,0,2\n2,1,2\n3,2,3\n", NULL}, NULL},
    {{"My small network\n\ni,j\n0,1\n0,2\n1,2\n2,3\n", NULL}, NULL},
    {{"\"V1\" \"V2\"\n\"1\" 0 1\n\"2\" 0 2\n\"3\" 1 2\n\"4\" 2 3\n", NULL}, NULL},
    {{"from to weight\n1 0 1 0.5\n2 0 2 0.5\n3 1 2 0.5\n4 2 3 0.5\n",
      "links join column 2 ('from') and column 3 ('to'); ignored column 1, column 4 ('weight')"},
     NULL},
    {{"from to\n3 a b\n5 a c\n8 b c\n9 c d\n", NULL}, "a"},
    {{"\"from\" \"to\"\n\"c\" \"d\" 0.5\n\"a\" \"b\" 1\n\"b\" \"c\" 1\n\"a\" \"c\" 1\n", NULL}, "a"},
    {{"# weight source target\n5,0,1\n6,0,2\n7,1,2\n8,2,3\n", NULL}, NULL},
    {{"a b 0,5\na c 1,5\nb c 0,1\nc d 2,0\n", NULL}, "a"},
    {{"#source,target\nA a,B b\nA a,C c\n# C c,A a\nB b,C c\nC c,D d\n", NULL}, "A a"},
    {{"cy dee\nann bob\nann cy\nbob cy\n", "agents have names"}, "ann"},
    {{"a b {'w': 1, 'c': 2}\na c {}\nb c {'w': 1, 'c': 2}\nc d {'w': 1, 'c': 2}\n", NULL}, "a"},
    {{"from,to\n\"A \"\"x\"\", Jr\",B b\n\"A \"\"x\"\", Jr\",C\nB b,C\nC,D\n", NULL}, "A \"x\", Jr"},
    {{"who,whom,since\na,b,1\na,c,1\nb,c,1\nc,d,1\n", NULL}, "a"},
    {{"Friends\nsource\ttarget\n\xc0\t\xc1\n\xc0\t\xc2\n\xc1\t\xc2\n\xc2\t\xc3\n", NULL}, "\u00c0"},
    {{MARKET "coordinate pattern symmetric\n% made up\n4 4 4\n2 1\n3 1\n3 2\n4 3\n", "Matrix Market"}, "1"},
    {{MARKET
      "Coordinate Real General\r\n\r\n4 4 6\r\n1 2 .5\r\n1 3 1\r\n3 2 -1\r\n4 3 2\r\n1 4 0\r\n1 1 3\r\n",
      "zero"},
     "1"},
    {{MARKET "coordinate complex hermitian\n4 4 4\n2 1 0 1\n3 1 1 0\n3 2 1 1\n4 3 1 1\n", NULL}, "1"},
    {{MARKET "array integer symmetric\n4 4\n0\n1\n1\n0\n0\n1\n0\n0\n1\n0\n", NULL}, "1"},
    {{MARKET "array real skew-symmetric\n4 4\n1\n1\n0\n1\n0\n1\n", NULL}, "1"},
    {{MARKET "array real general\n4 4\n0\n1\n1\n0\n0\n0\n0\n0\n0\n1\n0\n0\n0\n0\n1\n0\n", NULL}, "1"},
};

TEST(variants_give_one_network)
{
    for (int i = 0; i < COUNT(variants); i++) {
        renew_solver();
        assert_outcome(variants[i].sample, load_network(solver, text_file(variants[i].sample.text)),
                       SHOAL_OK);
        const shoal_network *network = &solver->settings.network;
        if (network->agents != 4 ||
            memcmp(network->offsets, (const int64_t[]){0, 2, 4, 7, 8}, 5 * sizeof(int64_t)) != 0 ||
            memcmp(network->neighbours, (const int32_t[]){1, 2, 0, 2, 0, 1, 3, 2}, 8 * sizeof(int32_t)) != 0)
            fail_msg("misread:\n%s", variants[i].sample.text);
        assert_string_equal(network->labels ? network->labels[0] : "none",
                            variants[i].first ? variants[i].first : "none");
    }
}

static const Sample faults[] = {
    {"# nothing\n", "no link"},
    {"1 1\n", "no link"},
    {"0 1\n1 2\n3\n", "line 3, column 2: a link needs two agents"},
    {"0 1\n1 2\n2 x\n", "line 3, column 2: an id must be a whole number"},
    {"source,target\n1,2\n2,4a\n", "put them in quotation marks"},
    {"\"4a\",\"4b\"\n1,2\n2,3\n3,\"4a\"\n", "below the headings"},
    {"0 x\n1 2\n2 3\n", "line 1, column 2"},
    {"0 1\n1 -2\n", "not '-2'"},
    {"0 1\n1 2.5\n", "not '2.5'"},
    {"0 1\n1 99999999999999999999\n", "line 2, column 2"},
    {"a,b\nb,\"c\nc,d\n", "line 2, column 2: a quotation mark"},
    {"0,1,\"a\n1,2,b\n", "line 1, column 3: a quotation mark"},
    {"0 1 2 3\n1 2\n", "not lists of neighbours"},
    {"Oslo Rome\nNew York Rome\n", "needs quotation marks"},
    {"Ann Lee E1 {}\nAnn Lee E2 {}\nBo Ng E1 {}\n", "line 1 could have names with spaces"},
    {"Ann Lee 1 {}\nAnn Lee 2 {}\nBo Ng 1 {}\n", "could have names with spaces"},
    {"Ann Lee E1 0.5\nAnn Lee E2 1\nBo Ng E1 2\n", "could have names with spaces"},
    {"source target\nAnn Lee Bo Ng\nAnn Lee Cy Wu\n", "could have names with spaces"},
    {"c,d\n#a,#b\nd,e\ne,c\n", "line 2, column 1: '#a' could be a name"},
    {"source target\n1 2 3\n2 3 4\n", "could begin with its own name"},
    {"0,5,6,0.5\n1,6,7,0.5\n2,7,5,0.5\n", "or number the rows"},
    {"0,1,2\n5,6,0.5\n6,7,0.5\n", "or number the columns"},
    {"0,1,0\n1,0,1\n0,1,0\n", "adjacency matrix"},
    {"0 2 3\n2 0 1\n3 1 0\n", "adjacency matrix"},
    {",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", "adjacency matrix"},
    {"1 -> 2\n2 -> 3\n", "line 1, column 2: '->' looks like part"},
    {"(1, 2)\n(2, 3)\n", "'(1' looks like part"},
    {"a knows b\nb knows c\n", "an agent or a relation"},
    {"4 3\n0 1\n1 2\n2 3\n", "line 1 could be a link or the numbers"},
    {"person,friend\nann,bob\nbob,cy\n", "line 1 could be a link or a header"},
    {"*Vertices 3\n1 \"a\"\n", "save the network as an edge list"},
    {"graph [\n node [\n", "save the network as an edge list"},
    {MARKET "coordinate quaternion general\n", "line 1, column 4"},
    {MARKET "coordinate pattern general\n", "ends before the size"},
    {MARKET "coordinate pattern general\n3 4 1\n1 2\n", "must be square"},
    {MARKET "coordinate pattern general\n3 3 2\n1 2\n", "ends after 1 of its 2 entries"},
    {MARKET "coordinate pattern general\n3 3 1\n1 2\n2 3\n", "line 4, column 1: there are more than"},
    {MARKET "coordinate pattern general\n3 3 1\n0 2\n",
     "line 3, column 1: the row must be a whole number from 1 to 3"},
    {MARKET "coordinate real general\n3 3 1\n1 2\n", "line 3, column 3"},
    {MARKET "coordinate pattern general\n999999999 999999999 1\n1 2\n", "from 2 to 134217728"},
};

TEST(faults_are_named_and_change_nothing)
{
    renew_solver();
    assert_outcome((Sample){"", "isolated agents: 1"}, load_network(solver, text_file("0 1\n2 2\n")),
                   SHOAL_OK);
    for (int i = 0; i < COUNT(faults); i++) {
        assert_outcome(faults[i], load_network(solver, text_file(faults[i].text)), SHOAL_ERROR_INPUT);
        assert_int_equal(solver->settings.network.agents, 3);
    }
}

TEST(random_lists_match_an_adjacency_matrix)
{
    enum { AGENTS = 150 };
    static bool linked[AGENTS][AGENTS];
    uint64_t seed = 5;
    Text text = {0};
    for (int i = 0; i < 3000; i++) {
        const int a = i < AGENTS ? AGENTS - 1 - i : (int)(AGENTS * test_uniform(&seed));
        const int b = (int)(AGENTS * test_uniform(&seed));
        linked[a][b] = linked[b][a] = a != b;
        text_printf(&text, "%d %d\n", 7 * a, 7 * b);
    }
    renew_solver();
    assert_ok(load_network(solver, text_file(text.data)));
    const shoal_network *network = &solver->settings.network;
    assert_int_equal(network->agents, AGENTS);
    for (int a = 0, link = 0; a < AGENTS; a++) {
        for (int b = 0; b < AGENTS; b++)
            if (linked[a][b])
                assert_int_equal(network->neighbours[link++], b);
        assert_int_equal(network->offsets[a + 1], link);
    }
    text_free(&text);
}

#define FROM_ONE "1 2\n2 3\n"
#define NAMED "cy bob\nbob ann\n"

static shoal_code load_both(const char *network, const char *table)
{
    renew_solver();
    assert_ok(network ? load_network(solver, text_file(network))
                      : shoal_solver_set_option(solver, "network", "complete:3"));
    return load_agent_table(solver, text_file(table));
}

TEST(agent_tables_line_up_or_are_refused)
{
    const struct {
        const char *network;
        Sample table;
        shoal_code code;
    } cases[] = {
        {FROM_ONE, {"x\n10\n20\n30\n", "in order"}, SHOAL_OK},
        {FROM_ONE, {",x\n0,10\n1,20\n2,30\n", "in order"}, SHOAL_OK},
        {FROM_ONE, {"x,Node ID\n30,3.0\n10,1\n20,2\n", "column 2 says which agent"}, SHOAL_OK},
        {NAMED, {"id,name,x\n1,cy,30\n2,ann,10\n3,bob,20\n", NULL}, SHOAL_OK},
        {NAMED, {"person,x\ncy,30\nann,10\nbob,20\n", NULL}, SHOAL_OK},
        {NULL, {"id,x\n2,30\n0,10\n1,20\n", NULL}, SHOAL_OK},
        {NULL, {"id,x\n1,10\n2,20\n3,30\n", NULL}, SHOAL_OK},
        {NULL, {"name,x\ncy,10\nann,20\nbob,30\n", "in order"}, SHOAL_OK},
        {NULL, {"id,x\n3,30\n1,10\n2,20\n", NULL}, SHOAL_OK},
        {FROM_ONE, {"id,x\n0,10\n1,20\n2,30\n", "line 2: the network has no agent '0'"}, SHOAL_ERROR_INPUT},
        {FROM_ONE,
         {"id,x\n1,10\n2,20\n1,30\n", "line 4: agent '1' already has a row, at line 2"},
         SHOAL_ERROR_INPUT},
        {FROM_ONE, {"id,x\n1,10\n3,30\n", "agent '2' of the network has no row"}, SHOAL_ERROR_INPUT},
        {FROM_ONE, {"x\n10\n20\n", "2 rows, but the network has 3"}, SHOAL_ERROR_INPUT},
        {FROM_ONE, {"rank,x\n3,10\n1,20\n2,30\n", "could hold the agents' ids"}, SHOAL_ERROR_INPUT},
        {FROM_ONE, {",x\n2,30\n0,10\n1,20\n", "column 1 nearly holds"}, SHOAL_ERROR_INPUT},
        {FROM_ONE, {"bus,x\n3,30\n1,10\n4,20\n", "which are '1' to '3'"}, SHOAL_ERROR_INPUT},
        {FROM_ONE, {"x,name\n30,Bus 3\n10,Bus 1\n20,Bus 2\n", "column 2 nearly holds"}, SHOAL_ERROR_INPUT},
        {"5 7\n7 9\n", {",x\n2,30\n0,10\n1,20\n", "nearly holds"}, SHOAL_ERROR_INPUT},
        {"5 7\n7 9\n", {"bus,x\n9,30\n5,10\n77,20\n", "nearly holds"}, SHOAL_ERROR_INPUT},
        {FROM_ONE, {"bus,x\n1,10\n2,20\n4,30\n", "in order"}, SHOAL_OK},
        {FROM_ONE, {"bus,x\nBus 1,10\nBus 2,20\nBus 3,30\n", "in order"}, SHOAL_OK},
        {FROM_ONE, {"group,x\n2,10\n1,20\n1,30\n", "in order"}, SHOAL_OK},
        {FROM_ONE, {"load,x\n0.3,10\n0.1,20\n0.2,30\n", "in order"}, SHOAL_OK},
        {FROM_ONE, {",bus,x\n2,1,10\n0,2,20\n1,3,30\n", "column 2 says"}, SHOAL_OK},
        {NAMED, {"x\n10\n20\n30\n", "agents have names"}, SHOAL_ERROR_INPUT},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        assert_outcome(cases[i].table, load_both(cases[i].network, cases[i].table.text), cases[i].code);
        assert_true(cases[i].code ? solver->settings.assignment_count == 0 : HAS("x", 10, 20, 30));
    }
    renew_solver();
    assert_fails(load_agent_table(solver, text_file("id,x\n1,1\n0,2\n")), SHOAL_ERROR_USAGE,
                 "give the network before");
}

TEST(an_agent_table_is_never_told_of_t1)
{
    assert_ok(load_both(FROM_ONE, "tt,x\nu,10\nv,20\nw,30\n"));
    const char *notices = shoal_solver_take_notices(solver);
    assert_non_null(strstr(notices, "ignored column 'tt'"));
    assert_null(strstr(notices, "'t1'"));
}

int main(void) { return test_run(open_model, close_model); }
