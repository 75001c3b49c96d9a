// A tour of the C interface, which is also its test. scripts/test-c.sh builds it and runs it under a leak checker.
//
//     swb sample playground
//     cc -I crates/ffi/include crates/ffi/examples/tour.c -L target/release -lswb_ffi -o tour
//     LD_LIBRARY_PATH=target/release ./tour playground
//
// The places and the ids are those of the sample's town. The program bakes in the folder, and writes corrections there.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "swb.h"

#define EXPECT(condition) expect((condition), #condition, __LINE__)
#define OK(call) EXPECT((call) == SWB_OK)

static void expect(bool holds, const char *what, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: expected %s\nlast error: %s\n", line, what, swb_last_error());
        exit(EXIT_FAILURE);
    }
}

enum { MAP = 0, WALL = 1, DOOR = 6, SMALL_HOUSE = 100, TALL_HOUSE = 101 };

static const SwbPosition SQUARE = {100, 130, 0};
static const SwbPosition EAST_OF_SQUARE = {101, 130, 0};
static const SwbPosition INN_DOORWAY = {90, 125, 0};
static const SwbPosition INN_UPSTAIRS = {92, 120, 20};
static const SwbMover CREATURE = {SWB_CREATURE, SWB_WALK, 0};

static SwbShard *shard;
static SwbWorld *world;
static SwbQuery *query;
static SwbSearch *search;

static void note_progress(void *context, uint64_t done, uint64_t total) { *(bool *)context = done == total; }

static void open_everything(const char *folder) {
    EXPECT(swb_version() >> 16 == SWB_VERSION_MAJOR && swb_version() >= (SWB_VERSION_MAJOR << 16 | SWB_VERSION_MINOR));
    OK(swb_shard_open(&(SwbShardOptions){.folder = folder}, &shard));

    SwbMap maps[8];
    size_t count;
    OK(swb_shard_maps(shard, maps, 8, &count));
    EXPECT(count == 1 && maps[0].number == MAP && maps[0].can_be_baked);

    bool is_complete = false, was_baked, is_fresh;
    OK(swb_shard_refresh_bake(shard, MAP, note_progress, &is_complete, &was_baked));
    OK(swb_shard_is_bake_fresh(shard, MAP, &is_fresh));
    EXPECT(is_fresh && is_complete == was_baked);

    OK(swb_world_open(shard, MAP, &world));
    OK(swb_query_new(SWB_DEFAULT_CACHE_LIMIT, &query));
    OK(swb_search_new(&search));
    for (SwbNotice notice; swb_shard_next_notice(shard, &notice) == SWB_OK && notice.text;) {
        printf("%s: %s\n", notice.is_warning ? "warning" : "note", notice.text);
    }
}

static bool can_step_east(SwbPosition from) {
    SwbPlace landing;
    OK(swb_query_step(query, world, from, SWB_EAST, CREATURE, &landing));
    return landing.exists;
}

static void ask_about_cells(void) {
    SwbSteps steps;
    OK(swb_query_steps(query, world, SQUARE, CREATURE, &steps));
    EXPECT(steps.open == 0xFF && steps.heights[SWB_NORTH] == 0);

    SwbLookup lookup;
    OK(swb_query_lookup(query, world, SQUARE, &lookup));
    EXPECT(lookup.kind == SWB_LOOKUP_HIT && lookup.walk.open == 0xFF && lookup.swim.open == 0);

    bool has_sight;
    OK(swb_query_sight(query, world, (SwbPosition){100, 130, 14}, (SwbPosition){92, 120, 14}, &has_sight));
    EXPECT(!has_sight);

    SwbPlace place;
    OK(swb_query_lowest_place(query, world, 92, 120, CREATURE, &place));
    EXPECT(place.exists && place.position.z == 0);
    OK(swb_query_nearest_place(query, world, (SwbPosition){92, 120, 17}, CREATURE, 3, &place));
    EXPECT(place.exists && place.position.z == 20);
}

static SwbRoute find(SwbRequest request) {
    SwbRoute route;
    OK(swb_search_start(search, &request));
    OK(swb_search_advance(search, world, query, SWB_WHOLE, &route));
    return route;
}

static SwbRequest to_upstairs(void) { return (SwbRequest){.start = SQUARE, .goal = INN_UPSTAIRS, .mover = CREATURE}; }

static void find_routes(void) {
    SwbRequest request = to_upstairs();
    const SwbRoute whole = find(request);
    EXPECT(whole.outcome == SWB_FOUND && whole.steps[whole.step_count - 1].to.z == 20);
    printf("upstairs in %d steps, at a cost of %d\n", (int)whole.step_count, (int)whole.cost);

    // A server would run one slice on each tick.
    SwbRoute sliced;
    OK(swb_search_start(search, &request));
    do {
        OK(swb_search_advance(search, world, query, 20, &sliced));
    } while (sliced.outcome == SWB_UNFINISHED);
    EXPECT(sliced.outcome == SWB_FOUND && sliced.cost == whole.cost);
    OK(swb_search_advance(search, world, query, 20, &sliced));
    EXPECT(sliced.outcome == SWB_IDLE);

    request.flags = SWB_HAS_MAX_COST;
    request.max_cost = whole.cost - 1;
    EXPECT(find(request).outcome == SWB_UNREACHABLE);
    request.flags = SWB_HAS_BOUNDS;
    request.bounds = (SwbArea){.west = 91, .north = 100, .east = 110, .south = 140};
    EXPECT(find(request).outcome == SWB_UNREACHABLE);
    request.flags = 0;
    request.budget = 10;
    EXPECT(find(request).outcome == SWB_GAVE_UP);
}

static void ask_a_graph(void) {
    SwbGraph *graph;
    OK(swb_graph_new(world, CREATURE, 0, &graph));
    SwbRequest request = to_upstairs();
    bool is_in_reach;
    OK(swb_graph_reach(graph, world, query, &request, &is_in_reach));
    EXPECT(is_in_reach);

    SwbRoute route;
    request.flags = SWB_FAST;
    OK(swb_search_start(search, &request));
    OK(swb_search_advance_with(search, graph, world, query, SWB_WHOLE, &route));
    EXPECT(route.outcome == SWB_FOUND);

    // With its door shut, the inn is a region of its own.
    OK(swb_world_put_item(world, &(SwbItem){.serial = 1, .id = DOOR, .position = INN_DOORWAY}));
    EXPECT(swb_graph_reach(graph, world, query, &request, &is_in_reach) == SWB_GRAPH_ERROR);
    OK(swb_graph_update(graph, world));
    SwbEnclosure enclosure;
    SwbRegion region;
    OK(swb_graph_enclosure(graph, world, query, &request, &enclosure));
    OK(swb_graph_region(graph, INN_UPSTAIRS, &region));
    EXPECT(enclosure.end == SWB_GOAL_ENCLOSED && region.size > 100 && region.size <= enclosure.size);
    OK(swb_world_remove_item(world, 1));
    OK(swb_graph_free(graph));
}

static void change_the_scene_by_serial(void) {
    OK(swb_world_put_item(world, &(SwbItem){.serial = 1, .id = DOOR, .position = INN_DOORWAY}));
    EXPECT(find(to_upstairs()).outcome == SWB_UNREACHABLE);
    OK(swb_world_remove_item(world, 1));

    OK(swb_world_put_mobile(world, &(SwbMobile){.serial = 1, .position = EAST_OF_SQUARE}));
    EXPECT(!can_step_east(SQUARE));
    OK(swb_world_put_mobile(world, &(SwbMobile){.serial = 1, .position = EAST_OF_SQUARE, .state = SWB_DEAD}));
    EXPECT(can_step_east(SQUARE));
    OK(swb_world_remove_mobile(world, 1));

    // The west wall of either house is 4 cells from its middle.
    OK(swb_world_add_multi(world, 1, &(SwbMulti){.id = SMALL_HOUSE, .position = {105, 130, 0}}));
    OK(swb_world_turn_multi(world, 1, TALL_HOUSE));
    EXPECT(!can_step_east(SQUARE));
    OK(swb_world_move_multi(world, 1, (SwbPosition){106, 130, 0}));
    EXPECT(can_step_east(SQUARE));

    SwbDesign *pillar;
    OK(swb_design_new(&(SwbPart){.id = WALL, .dx = -5}, 1, &pillar));
    OK(swb_world_redesign_multi(world, 1, pillar));
    OK(swb_design_free(pillar));
    EXPECT(!can_step_east(SQUARE));
    OK(swb_world_remove_multi(world, 1));
    EXPECT(can_step_east(SQUARE));
}

// A host whose only item is a door, given as the context.
static bool read_sector(void *context, int32_t x, int32_t y, SwbSectorContents *contents) {
    const SwbItem *door = context;
    EXPECT(swb_world_free(world) == SWB_BUSY);
    if (door && door->position.x / 16 == x / 16 && door->position.y / 16 == y / 16) {
        contents->items = door;
        contents->item_count = 1;
    }
    return door != NULL;
}

static void change_the_scene_by_sector(void) {
    SwbItem door = {.serial = 1, .id = DOOR, .position = EAST_OF_SQUARE};
    OK(swb_world_set_sector(world, 101, 130, &(SwbSectorContents){.items = &door, .item_count = 1}));
    EXPECT(!can_step_east(SQUARE));

    const SwbRequest request = to_upstairs();
    SwbRoute route;
    door.position = INN_DOORWAY;
    OK(swb_search_start(search, &request));
    OK(swb_search_advance_asking(search, world, query, SWB_WHOLE, read_sector, &door, &route));
    EXPECT(route.outcome == SWB_UNREACHABLE && can_step_east(SQUARE));
    SwbArea basis;
    OK(swb_search_basis(search, &basis));
    EXPECT(basis.west <= door.position.x && door.position.x <= basis.east && basis.east < SQUARE.x + 16);

    OK(swb_search_start(search, &request));
    EXPECT(swb_search_advance_asking(search, world, query, 5, read_sector, NULL, &route) == SWB_HOST_ERROR);
    OK(swb_search_advance(search, world, query, 5, &route));
    EXPECT(route.outcome == SWB_IDLE);
}

// A host with a private yard, given as the context. It is listed for every sector, each of which takes its own part.
static bool read_barriers(void *context, int32_t x, int32_t y, SwbSectorContents *contents) {
    SwbSector *sector = (SwbSector *)contents;
    sector->barriers = context;
    sector->barrier_count = 1;
    return x >= 0 && y >= 0;
}

static void close_places_and_edit_the_map(void) {
    SwbBarrier yard = {.area = {101, 129, 103, 131}, .top = 50, .kind = SWB_NO_ENTRY, .closed_to = SWB_FIRST_GROUP};
    SwbRequest request = {.start = SQUARE, .goal = {102, 130, 0}, .mover = {SWB_CREATURE, SWB_WALK, SWB_FIRST_GROUP}};
    SwbRoute route;
    OK(swb_search_start(search, &request));
    OK(swb_search_advance_asking(search, world, query, SWB_WHOLE, read_barriers, &yard, &route));
    EXPECT(route.outcome == SWB_UNREACHABLE && can_step_east(SQUARE));
    OK(swb_world_set_barriers(world, 101, 130, NULL, 0));
    EXPECT(find(request).outcome == SWB_FOUND);

    // Out at sea, a block of land that is level and dry, with a wall on it.
    SwbMapTile land[64], wall = {.id = WALL, .x = 4, .y = 3};
    for (uint8_t cell = 0; cell < 64; cell++) {
        land[cell] = (SwbMapTile){.x = cell % 8, .y = cell / 8};
    }
    OK(swb_world_set_blocks(world, &(SwbBlock){.land = land, .statics = &wall, .static_count = 1}, 1));
    EXPECT(can_step_east((SwbPosition){2, 3, 0}) && !can_step_east((SwbPosition){3, 3, 0}));
}

// A host that reads the client's files itself needs no shard.
static void make_a_world_from_no_file(void) {
    const SwbTile items[] = {{0}, {.flags = 0x40 /* Impassable */, .height = 20}};
    SwbWorld *own;
    OK(swb_world_new(MAP, 16, 16, SWB_SERVUO_RULES, NULL, 0, items, 2, &own));
    OK(swb_world_put_item(own, &(SwbItem){.serial = 1, .id = WALL, .position = {5, 4, 0}}));
    SwbSteps steps;
    OK(swb_query_steps(query, own, (SwbPosition){4, 4, 0}, CREATURE, &steps));
    EXPECT(steps.open == (0xFF ^ 1 << SWB_EAST));
    OK(swb_world_free(own));
    EXPECT(swb_world_new(MAP, 0, 16, 0, NULL, 0, NULL, 0, &own) == SWB_INVALID_ARGUMENT);
    EXPECT(swb_world_new(MAP, 16, 16, 1u << 31, NULL, 0, NULL, 0, &own) == SWB_INVALID_ARGUMENT);
}

// With this table nothing is in anybody's way.
static void use_a_tile_table_of_our_own(void) {
    const SwbPosition by_the_inn = {83, 120, 0};
    EXPECT(!can_step_east(by_the_inn));
    OK(swb_shard_set_tiles(shard, NULL, 0, &(SwbTile){0}, 1));

    SwbTileDifference first;
    size_t count;
    OK(swb_shard_tile_differences(shard, &first, 1, &count));
    EXPECT(count > 9 && first.is_land && !first.can_be_corrected);

    SwbWorldInfo info;
    OK(swb_world_reload(world, shard));
    OK(swb_world_info(world, &info));
    EXPECT(info.width == 256 && !info.has_bake && can_step_east(by_the_inn));

    const char *path;
    OK(swb_shard_write_corrections(shard, NULL, &path));
    EXPECT(strstr(path, "swb-corrections.json") && remove(path) == 0);
}

#define REFUSED(call, status, text) EXPECT((call) == (status) && strstr(swb_last_error(), (text)))

static void see_the_shards_decoration(void) {
    const SwbPosition by_the_pen = {100, 149, 0};
    SwbWorld *decorated;
    SwbPlace place;
    OK(swb_world_open_decorated(shard, MAP, &decorated));
    OK(swb_query_step(query, decorated, by_the_pen, SWB_SOUTH, CREATURE, &place));
    EXPECT(!place.exists);
    OK(swb_world_free(decorated));
}

static void make_mistakes(void) {
    SwbShard *none = shard;
    REFUSED(swb_shard_open(&(SwbShardOptions){.folder = "no such folder"}, &none), SWB_FILE_ERROR, "no such folder");
    EXPECT(none == NULL);
    REFUSED(swb_shard_open(&(SwbShardOptions){.folder = "\xFF"}, &none), SWB_INVALID_ARGUMENT, "UTF-8");
    REFUSED(swb_shard_open(NULL, &none), SWB_INVALID_ARGUMENT, "options is null");
    REFUSED(swb_shard_open_with(&(SwbShardOptions){0}, SWB_USUAL_DATA, NULL, 4, &none), SWB_INVALID_ARGUMENT, "server");
    SwbWorld *other;
    REFUSED(swb_world_open(shard, 9, &other), SWB_FILE_ERROR, "no map");
    REFUSED(swb_world_remove_item(world, 77), SWB_SCENE_ERROR, "77");
    REFUSED(swb_world_set_sector(world, 0, 0, &(SwbSectorContents){.item_count = 1}), SWB_INVALID_ARGUMENT, "items");

    SwbPlace place;
    REFUSED(swb_query_step(NULL, world, SQUARE, 0, CREATURE, &place), SWB_INVALID_ARGUMENT, "query is null");
    REFUSED(swb_query_step(query, NULL, SQUARE, 0, CREATURE, &place), SWB_INVALID_ARGUMENT, "world is null");
    REFUSED(swb_query_step(query, world, SQUARE, 0, CREATURE, NULL), SWB_INVALID_ARGUMENT, "is null");
    REFUSED(swb_query_step(query, world, SQUARE, 8, CREATURE, &place), SWB_INVALID_ARGUMENT, "direction");
    REFUSED(swb_query_step(query, world, SQUARE, 0, (SwbMover){3, 0, 0}, &place), SWB_INVALID_ARGUMENT, "kind");
    REFUSED(swb_query_step(query, world, SQUARE, 0, (SwbMover){0, 64, 0}, &place), SWB_INVALID_ARGUMENT, "bits");
    const SwbPosition too_high = {0, 0, 32768}, too_far = {INT32_MIN, 0, 0};
    REFUSED(swb_query_step(query, world, too_high, 0, CREATURE, &place), SWB_INVALID_ARGUMENT, "height");
    REFUSED(swb_query_step(query, world, too_far, 0, CREATURE, &place), SWB_INVALID_ARGUMENT, "limit");
    REFUSED(swb_search_start(search, &(SwbRequest){.flags = 1u << 31}), SWB_INVALID_ARGUMENT, "bits");
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "usage: tour FOLDER, where 'swb sample FOLDER' has made the folder\n");
        return EXIT_FAILURE;
    }
    open_everything(arguments[1]);
    ask_about_cells();
    see_the_shards_decoration();
    find_routes();
    ask_a_graph();
    change_the_scene_by_serial();
    change_the_scene_by_sector();
    close_places_and_edit_the_map();
    make_a_world_from_no_file();
    use_a_tile_table_of_our_own();
    make_mistakes();

    OK(swb_shard_free(shard));
    OK(swb_world_free(world));
    OK(swb_query_free(query));
    OK(swb_search_free(search));
    OK(swb_search_free(NULL));
    puts("all is as expected");
    return EXIT_SUCCESS;
}
