/* Weighted and directed networks from files: what is read, and what could mean two things. */
#include "io/read/edges.h"
#include "support.h"

#include <stdio.h>
#include <string.h>

enum { WEIGHTED = 1, DIRECTED = 2, DENSE = 4 };

typedef struct Case {
    int way;
    const char *file, *expected; /* the links as FROM>TO:WEIGHT, row by row; or words of the error */
} Case;

static void put_link(const Edges *edges, int64_t from, int64_t to, const double *weight, Text *links)
{
    const char *const *labels = edges->network.labels;
    if (labels)
        text_printf(links, "%s%s>%s", links->length ? " " : "", labels[from], labels[to]);
    else
        text_printf(links, "%s%d>%d", links->length ? " " : "", (int)from, (int)to);
    if (weight)
        text_printf(links, ":%g", *weight);
}

static shoal_code read_links(const Case *one, Text *links)
{
    Edges edges = {.reading = {one->way & WEIGHTED, one->way & DIRECTED, one->way & DENSE}};
    Text bytes = {0};
    text_printf(&bytes, "%s", one->file);
    const shoal_code code = edges_read(&edges, &bytes, 1000);
    for (int64_t a = 0; code == SHOAL_OK && a < edges.network.agents; a++) {
        if (edges.self_weights && edges.self_weights[a] != 0)
            put_link(&edges, a, a, &edges.self_weights[a], links);
        for (int64_t k = edges.network.offsets[a]; k < edges.network.offsets[a + 1]; k++)
            put_link(&edges, a, edges.network.neighbours[k], edges.weights ? &edges.weights[k] : NULL, links);
    }
    edges_free(&edges);
    text_free(&bytes);
    return code;
}

static void check_cases(const Case *cases, int64_t count, bool refused)
{
    int wrong = 0;
    for (const Case *one = cases; one < cases + count; one++) {
        Text links = {0};
        const shoal_code code = read_links(one, &links);
        const char *found = code ? shoal_error_message() : text_get(&links);
        if (refused ? code != SHOAL_ERROR_INPUT || !strstr(found, one->expected)
                    : strcmp(found, one->expected) != 0) {
            print_error("%s\ngave '%s', not '%s'\n", one->file, found, one->expected);
            wrong++;
        }
        text_free(&links);
    }
    assert_int_equal(wrong, 0);
}

#define ARROWS (WEIGHTED | DIRECTED)
#define IDS "1>2:0.5 2>3:4 3>1:-2"
#define NAMES "a>b:0.5 b>c:4 c>a:-2"

TEST(variations_of_one_edge_list_are_one_network)
{
    static const Case cases[] = {
        {ARROWS, "1 2 0.5\n2 3 4\n3 1 -2\n", IDS},
        {ARROWS, "3\t1\t-2\r\n2\t3\t4\r\n1\t2\t.5", IDS},
        {ARROWS, "1,2,5e-1\n2,3,+4\n3,1,-2.0\n", IDS},
        {ARROWS, "1;2;0,5\n2;3;4\n3;1;-2\n", IDS},
        {ARROWS, "1 2 0,5\n2 3 4,0\n3 1 -2,0\n", IDS},
        {ARROWS, "1.0e+00 2.0e+00 5.0e-01\n2.0e+00 3.0e+00 4.0e+00\n3.0e+00 1.0e+00 -2.0e+00\n", IDS},
        {ARROWS, "# weight target source\n0.5 2 1\n4 3 2\n-2 1 3\n", IDS},
        {ARROWS, "\xef\xbb\xbfSource,Target,Weight\n1,2,0.5\n2,3,4\n3,1,-2\n", IDS},
        {ARROWS, "weight,to,from\n0.5,2,1\n4,3,2\n-2,1,3\n", IDS},
        {ARROWS, "source,target,year,Weight (kg)\n1,2,2001,0.5\n2,3,2002,4\n3,1,2003,-2\n", IDS},
        {ARROWS, ",source,target,flow\n0,1,2,0.5\n1,2,3,4\n2,3,1,-2\n", IDS},
        {ARROWS, "u,v,w\n1,2,0.5\n2,3,4\n3,1,-2\n", IDS},
        {ARROWS, "weight,u,v\n0.5,1,2\n4,2,3\n-2,3,1\n", IDS},
        {ARROWS, "source target\n1 2 0.5\n2 3 4\n3 1 -2\n", IDS},
        {ARROWS, "\"from\" \"to\" \"weight\"\n\"1\" 1 2 0.5\n\"2\" 2 3 4\n\"3\" 3 1 -2\n", IDS},
        {ARROWS,
         "Source,Target,Type,Id,Label,Weight\n1,2,Directed,0,,0.5\n2,3,Directed,1,,4\n3,1,Directed,2,,-2\n",
         IDS},
        {ARROWS, "from,to,mode,rate\na,b,bus,0.5\nb,c,air,4\nc,a,bus,-2\n", NAMES},
        {ARROWS, "a b 0.5\nb c 4 # the ferry\nc a -2\n", NAMES},
        {ARROWS, "a b {'weight': 0.5}\nb c {'n': 7, 'weight': 4}\nc a {'weight': np.float64(-2.0), 'n': 1}\n",
         NAMES},
        {ARROWS,
         "a,b,{'x': {'weight': 9}, 'weight': 0.5}\nb,c,{'s': 'weight: 9', 'weight': 4}\nc,a,{\"weight\": "
         "-2}\n",
         NAMES},
        {ARROWS, "a,b,\"{\"\"weight\"\": 0.5}\"\nb,c,\"{\"\"weight\"\": 4}\"\nc,a,\"{\"\"weight\"\": -2}\"\n",
         NAMES},
        {ARROWS, "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 0.5\n2 3 4\n3 1 -2\n", IDS},
        {ARROWS, "%%MatrixMarket matrix array real general\n3 3\n0\n0\n-2\n0.5\n0\n0\n0\n4\n0\n", IDS},
    };
    check_cases(cases, COUNT(cases), false);
}

#define LINES "\n1,1,2,5\n2,1,3,7\n3,2,4,7\n4,3,4,1\n"
#define TRIPS "\n50,1,2\n70,1,3\n70,2,4\n10,3,4\n"
#define BACK "\n2,1,5\n3,1,7\n4,2,7\n4,3,1\n"
#define FORTH "\n1,2,5\n1,3,7\n2,4,7\n3,4,1\n"
#define DATED "\n1,2,1990,1995\n1,3,1991,1995\n2,4,1990,1999\n3,4,1992,1993\n"
#define GRID "1>2:5 1>3:7 2>4:7 3>4:1"
#define BARE "1>2 1>3 2>4 3>4"

TEST(the_words_of_headings_give_the_ends)
{
    static const Case cases[] = {
        {ARROWS, "line,from_bus,to_bus,weight" LINES, GRID},
        {ARROWS, "line,FROMBUS,TOBUS,weight" LINES, GRID},
        {ARROWS, "line,busFrom,busTo,weight" LINES, GRID},
        {ARROWS, "name,bus0,bus1,weight" LINES, GRID},
        {ARROWS, "# name bus0 bus1 weight" LINES, GRID},
        {ARROWS, "year,origin_id,dest_id,weight" LINES, GRID},
        {ARROWS, "ride,start_station,end_station,weight" LINES, GRID},
        {ARROWS, "line,origin_zone,destination,weight" LINES, GRID},
        {ARROWS, "source,from,to,weight" LINES, GRID},
        {ARROWS, "id,home,work,weight" LINES, GRID},
        {ARROWS, "trips,from_zone,to_zone" TRIPS, "1>2:50 1>3:70 2>4:70 3>4:10"},
        {ARROWS, "to_bus,from_bus,b" BACK, GRID},
        {ARROWS, "To City,From City,Passengers" BACK, GRID},
        {ARROWS, "destination_city,origin_city,trips" BACK, GRID},
        {ARROWS, "dest,orig,n" BACK, GRID},
        {DIRECTED, "Flights\nTo City,From City\nb,a\nd,c\n", "a>b c>d"},
        /* The first two columns stay the ends where nothing speaks against them. */
        {ARROWS, "home,work,commuters" FORTH, GRID},
        {ARROWS, "V1,V2,V3" FORTH, GRID},
        {DIRECTED, "home,work,from_year,to_year" DATED, BARE},
        {DIRECTED, "home,work,start,end" DATED, BARE},
        {DIRECTED, "home,work,rate1,rate2" DATED, BARE},
        {DIRECTED, "from_bus,to_bus,from_kv,to_kv" DATED, BARE},
        {DIRECTED, "child,parent,order\n1,0,1\n2,0,2\n3,1,1\n4,1,2\n", "1>0 2>0 3>1 4>1"},
        {DIRECTED, "bus0 bus1\nbus1 bus2\n", "bus0>bus1 bus1>bus2"},
    };
    check_cases(cases, COUNT(cases), false);
}

TEST(headings_that_leave_the_ends_in_doubt_are_refused)
{
    static const Case cases[] = {
        {ARROWS, "line,home,work,weight" LINES, "which two of 'line', 'home' and 'work'"},
        {0, "commuters,home,work" TRIPS, "which two of"},
        {0, "road,home,work,weight\nA1,x,y,1\nA2,y,z,1\nA3,z,x,1\n", "which two of"},
        {0, "id,knows,met\n1,2,90\n1,3,91\n2,3,90\n3,1,95\n", "which two of 'knows', 'met' and 'id'"},
        {0, "from_state,from_county,to_state,to_county" LINES, "or in others"},
        {0, "node,neighbour1,neighbour2" FORTH, "or in others"},
        {ARROWS, "to_bus,feeder,weight" BACK, "or back"},
    };
    check_cases(cases, COUNT(cases), true);
}

TEST(quotes_make_names_of_labels_that_mix_numbers_and_words)
{
    static const Case cases[] = {
        {DIRECTED, "source,target\n\"1\",\"2\"\n\"2\",\"4a\"\n", "1>2 2>4a"},
        {DIRECTED, "source,target\n\"1.0\",\"3.2\"\n\"3.2\",\"1\"\n", "1.0>3.2 3.2>1"},
        {ARROWS, "1 2 5\n2 10 6\n10 \"4a\" 7\n", "1>2:5 10>4a:7 2>10:6"},
        {DIRECTED, "source,target\n\"10\",\"2\"\n\"2\",\"10\"\n", "2>10 10>2"},
    };
    check_cases(cases, COUNT(cases), false);
}

TEST(variations_of_one_matrix_are_one_network)
{
    static const Case cases[] = {
        {ARROWS | DENSE, "0 0.5 0\n0 0 4\n-2 0 0\n", "0>1:0.5 1>2:4 2>0:-2"},
        {ARROWS | DENSE, "0;0,5;0;\n0;0;4;\n-2;0;0;\n", "0>1:0.5 1>2:4 2>0:-2"},
        {ARROWS | DENSE, ",0,1,2\n0,0,0.5,0\n1,0,0,4\n2,-2,0,0\n", "0>1:0.5 1>2:4 2>0:-2"},
        {ARROWS | DENSE, "0,1,2\n0,0.5,0\n0,0,4\n-2,0,0\n", "0>1:0.5 1>2:4 2>0:-2"},
        {ARROWS | DENSE, "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,0.5,0\n\"2\",0,0,4\n\"3\",-2,0,0\n", IDS},
        {ARROWS | DENSE, ",a,b,c\na,0,0.5,0\nb,0,0,4\nc,-2,0,0\n", NAMES},
        {ARROWS | DENSE, "from\ta\tb\tc\na\t0\t0.5\t0\nb\t0\t0\t4\nc\t-2\t0\t0\n", NAMES},
        {ARROWS | DENSE, "   a    b  c\na  0  0.5  0\nb  0    0  4\nc -2    0  0\n", NAMES},
        {ARROWS | DENSE, "a,b,c\n0,0.5,0\n0,0,4\n-2,0,0\n", NAMES},
        {ARROWS | DENSE, "a,0,0.5,0\nb,0,0,4\nc,-2,0,0\n", NAMES},
        {ARROWS | DENSE, ",a,b,c\n0,0,0.5,0\n1,0,0,4\n2,-2,0,0\n", NAMES},
    };
    check_cases(cases, COUNT(cases), false);
}

TEST(direction_repeats_and_self_loops)
{
    static const Case cases[] = {
        {WEIGHTED, "1 2 3\n2 3 0.5\n2 1 3\n", "1>2:3 2>1:3 2>3:0.5 3>2:0.5"},
        {ARROWS, "1 2 3\n2 1 5\n", "1>2:3 2>1:5"},
        {ARROWS, "% asym weighted\n1 2 0.5 1700000000\n2 3 4 1700000001\n", "1>2:0.5 2>3:4"},
        {ARROWS, "from,to,weight\n0,0,1\n0,1,2\n1,0,3\n", "0>0:1 0>1:2 1>0:3"},
        {WEIGHTED, "1 2 3\n2 2 7\n9 9 0\n1 5 0\n", "1>2:3 1>5:0 2>2:7 2>1:3 5>1:0"},
        {ARROWS, "1 2\n1 2\n2 2\n3 1\n", "1>2 3>1"},
        {WEIGHTED, "a b {}\nb c {'capacity': 3}\n", "a>b b>a b>c c>b"},
        {ARROWS, "source,target,when\na,b,2020-01-05\nb,c,2020-01-06\n", "a>b b>c"},
        {WEIGHTED | DENSE, "2 3\n3 0\n", "0>0:2 0>1:3 1>0:3"},
        {WEIGHTED | DENSE, "0 3\n0 0\n", "0>1:3 1>0:3"},
        {ARROWS, "%%MatrixMarket matrix coordinate real symmetric\n2 2 2\n2 1 3\n2 2 1\n",
         "1>2:3 2>2:1 2>1:3"},
        {ARROWS, "%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 3\n", "1>2:-3 2>1:3"},
        {ARROWS, "%%MatrixMarket matrix coordinate pattern general\n2 2 2\n2 1\n1 1\n", "2>1"},
        /* Games pass over weights, however doubtful. */
        {0, "source,target,weight\n1,2,3\n2,1,NA\n1,2,4\n2,2,1\n", "1>2 2>1"},
        {DIRECTED, "1 2 3\n1 2 4\n3 2 1\n3 1 1\n", "1>2 3>1 3>2"},
        {DENSE, "1 3 0\n0 0 0\n2 0 0\n", "0>1 0>2 1>0 2>0"},
    };
    check_cases(cases, COUNT(cases), false);
}

TEST(what_could_mean_two_things_is_refused)
{
    static const Case cases[] = {
        {WEIGHTED, "1 2 3\n2 1 5\n",
         "from '1' to '2' has the weight 3, but the link back has 5; give --directed"},
        {WEIGHTED, "1 2 3\n1 2 3\n", "is repeated"},
        {ARROWS, "1 2 0.5\n4 4 1\n4 4 1\n", "is repeated"},
        {ARROWS, "source,target,weight\n1,2,3\n2,3,\n", "line 3, column 3: the weight is missing"},
        {ARROWS, "1 2 0.5\n2 3\n", "line 2, column 3"},
        {ARROWS, "1 2\n2 3 0.5\n", "line 1, column 3"},
        {ARROWS, "1,2,NA\n2,3,4\n", "not 'NA'"},
        {ARROWS, "1,2,inf\n2,3,4\n", "finite"},
        {ARROWS, "from,to,length\na,b,5km\nb,c,7km\n", "not '5km'"},
        {ARROWS, "from,to,flow\na,b,\"1,234\"\nb,c,70\n", "separate thousands"},
        {ARROWS, "a;b;1.234\nb;c;0,5\n", "one decimal mark"},
        {ARROWS, "1,2,0,5\n2,3,1,5\n", "the rest of a weight"},
        {ARROWS, "from,to,weight\n1,2,0,5\n2,3,1,5\n", "a comma in its weight"},
        {ARROWS, "1 2 999.5\n2 3 1 234.5\n", "line 1"},
        {ARROWS, "from,to,km,flow\n1,2,3,4\n2,3,5,6\n", "column 3 or 4"},
        {ARROWS, "from,to,weight,weight\n1,2,3,4\n", "both called"},
        {ARROWS, "from,to,timestamp\n1,2,1700000000\n", "could hold weights or not"},
        {ARROWS, "0,1,2\n4,5,3\n5,6,3\n6,4,1\n", "number the columns"},
        {ARROWS, "a b {'weight': 2}\nb c {}\n", "no 'weight'"},
        {ARROWS, "a b {'weight': 'high'}\n", "finite number"},
        {ARROWS, "target,regulator,weight\na,b,1\n", "or back"},
        {WEIGHTED, "Source,Target,Type\n1,2,Directed\n", "--directed is not given"},
        {ARROWS, "Source,Target,Type\n1,2,Undirected\n", "--directed is given"},
        {ARROWS, "5 1 2 3\n4 6 7 1\n2 9 8 1\n3 0 4 7\n", "matrix:FILE"},
        {WEIGHTED, "%%MatrixMarket matrix coordinate complex general\n2 2 1\n2 1 3 1\n", "complex"},
        {WEIGHTED, "%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 3\n", "--directed"},
        {WEIGHTED, "%%MatrixMarket matrix coordinate pattern general\n2 2 1\n2 1 3\n", "more values"},
        {WEIGHTED | DENSE, "0 1 0\n0 0 1\n1 0 0\n", "the link back has 0"},
        {ARROWS | DENSE, "0 1 0\n0 0 1\n", "square"},
        {ARROWS | DENSE, "0 3\n1 0\n1 1\n", "square"},
        {ARROWS | DENSE, ",a,b\na,0,1\nb,1,\n", "missing"},
        {ARROWS | DENSE, ",b,a\na,0,1\nb,2,0\n", "one order"},
        {ARROWS | DENSE, "a,a\n0,1\n2,0\n", "called 'a'"},
        {ARROWS | DENSE, "0 1 2\n1 0 5\n2 7 0\n", "number the agents"},
        {ARROWS | DENSE, "NA,1,5\n3,0,4\n2,7,0\n", "one order"},
    };
    check_cases(cases, COUNT(cases), true);
}

TEST(weights_from_arrays_become_each_agents_incoming_links)
{
    const int64_t offsets[] = {0, 2, 2, 3}, rows[] = {0, 1, 3, 5};
    const int32_t neighbours[] = {2, 1, 0}, sources[] = {2, 0, 1, 0, 2};
    const double weights[] = {5, 6, 7}, own[] = {0, 8, 9}, expected[] = {7, 6, 8, 5, 9}, bad[] = {1, NAN, 1};
    const shoal_network network = {SHOAL_NETWORK_GIVEN, 3, .offsets = offsets, .neighbours = neighbours};
    Run run = run_open("kuramoto", "--time 0:1");
    assert_ok(shoal_solver_set_weighted_network(run.solver, &network, weights, own));
    assert_fails(shoal_solver_set_weighted_network(run.solver, &network, bad, NULL), SHOAL_ERROR_USAGE,
                 "not finite");
    assert_fails(shoal_solver_set_weighted_network(
                     run.solver, &(shoal_network){SHOAL_NETWORK_COMPLETE, .agents = 3}, weights, NULL),
                 SHOAL_ERROR_USAGE, "SHOAL_NETWORK_GIVEN");
    shoal_network incoming;
    const double *found = NULL;
    assert_ok(shoal_solver_get_links(run.solver, 0, &incoming, &found));
    assert_memory_equal(incoming.offsets, rows, sizeof rows);
    assert_memory_equal(incoming.neighbours, sources, sizeof sources);
    assert_memory_equal(found, expected, sizeof expected);

    assert_ok(shoal_solver_set_network(run.solver, &network));
    assert_ok(shoal_solver_get_links(run.solver, 0, &incoming, &found));
    assert_null(found);
    assert_ok(shoal_solver_set_directed(run.solver, true));
    assert_fails(shoal_solver_get_links(run.solver, 0, &incoming, &found), SHOAL_ERROR_USAGE, "--directed");
    run_close(&run);
}
