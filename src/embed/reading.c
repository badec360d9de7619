// The functions of the C API that read more than one number or text: lists of names, fields,
// motions and styles. Each takes its result from a Lua table.
#include "embed/embed.h"

static lua_Integer integer_field(lua_State *L, const char *name) {
  lua_getfield(L, -1, name);
  lua_Integer value = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return value;
}

// The text stays in the table, which keeps it from being collected.
static const char *text_field(lua_State *L, const char *name, size_t *length) {
  lua_getfield(L, -1, name);
  const char *text = lua_tolstring(L, -1, length);
  lua_pop(L, 1);
  return text;
}

// ---- Lists of names ----

struct mg_names {
  anchor anchor;  // of the Lua list that holds the texts
  size_t count;
  const char *texts[];
};

static void take_names(lua_State *L, void *out) {
  size_t count = lua_rawlen(L, -1);
  mg_names *names = (mg_names *)anchor_new(L, sizeof *names + count * sizeof *names->texts);
  names->count = count;
  for (size_t i = 0; i < count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    names->texts[i] = lua_tostring(L, -1);
  }
  *(mg_names **)out = names;
}

static mg_status make_names(const anchor *self, request r, mg_names **names) {
  *names = NULL;
  r.take = take_names;
  r.out = names;
  return call_method(self, r);
}

size_t mg_names_count(const mg_names *names) {
  return names->count;
}

const char *mg_names_get(const mg_names *names, size_t index) {
  return index < names->count ? names->texts[index] : NULL;
}

void mg_names_free(mg_names *names) {
  anchor_release((anchor *)names);
}

mg_status mg_rule_levels(mg_rule *rule, const char *pack, const mg_sim_options *options,
                         mg_names **titles) {
  request r = {"levels", .text_count = 1, .texts = {pack}, .options = options_or_defaults(options)};
  return make_names(&rule->anchor, r, titles);
}

mg_status mg_rule_list(mg_rule *rule, const char *path, mg_names **names) {
  return make_names(&rule->anchor, (request){"list", .text_count = 1, .texts = {path}}, names);
}

mg_status mg_sim_list(mg_sim *sim, const char *path, mg_names **names) {
  return make_names(&sim->anchor, (request){"list", .text_count = 1, .texts = {path}}, names);
}

// ---- Fields ----

static void take_field(lua_State *L, void *out) {
  static const char *const types[] = {"nil",   "boolean", "integer", "float", "string",
                                      "table", "grid",    "other",   NULL};
  mg_field *field = out;
  field->text = text_field(L, "text", &field->length);
  field->integer = integer_field(L, "integer");
  lua_getfield(L, -1, "number");
  field->number = lua_tonumber(L, -1);
  lua_getfield(L, -2, "type");
  field->type = (mg_type)luaL_checkoption(L, -1, NULL, types);
}

static mg_status read_field(const anchor *self, const char *path, mg_field *field) {
  *field = (mg_field){.text = ""};
  request r = {"read", .text_count = 1, .texts = {path}, .take = take_field, .out = field};
  return call_method(self, r);
}

mg_status mg_rule_read(mg_rule *rule, const char *path, mg_field *field) {
  return read_field(&rule->anchor, path, field);
}

mg_status mg_sim_read(mg_sim *sim, const char *path, mg_field *field) {
  return read_field(&sim->anchor, path, field);
}

mg_status mg_sim_read_grid(mg_sim *sim, const char *path, mg_grid *out) {
  return call_method(&sim->anchor,
                     (request){"read_grid", .text_count = 1, .texts = {path}, .grid_out = out});
}

// ---- Motions ----

typedef struct {
  mg_motion *motions;
  size_t room, count;
} motion_list;

static mg_point point_field(lua_State *L, const char *name) {
  mg_point point = {-1, -1};
  if (lua_getfield(L, -1, name) == LUA_TTABLE) {
    point = (mg_point){(int)integer_field(L, "row") - 1, (int)integer_field(L, "col") - 1};
  }
  lua_pop(L, 1);
  return point;
}

static void take_motions(lua_State *L, void *out) {
  motion_list *list = out;
  list->count = lua_rawlen(L, -1);
  for (size_t i = 0; i < list->count && i < list->room; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    list->motions[i].value = (int32_t)integer_field(L, "value");
    list->motions[i].from = point_field(L, "from");
    list->motions[i].to = point_field(L, "to");
  }
}

mg_status mg_sim_motions(mg_sim *sim, mg_motion *motions, size_t room, size_t *count) {
  motion_list list = {motions, room, 0};
  mg_status status =
      call_method(&sim->anchor, (request){"motions", .take = take_motions, .out = &list});
  *count = list.count;
  return status;
}

// ---- Drawing ----

mg_status mg_sim_get_picture(mg_sim *sim, mg_grid *out) {
  return call_method(&sim->anchor, (request){"picture", .grid_out = out});
}

typedef struct {
  const char *label;
  uint32_t colour;
} style;

static void take_style(lua_State *L, void *out) {
  *(style *)out = (style){text_field(L, "label", NULL), (uint32_t)integer_field(L, "colour")};
}

mg_status mg_rule_style(mg_rule *rule, int32_t code, const char **label, uint32_t *colour) {
  style found = {0};
  request r = {"style", .number = &(int64_t){code}, .take = take_style, .out = &found};
  mg_status status = call_method(&rule->anchor, r);
  *label = found.label;
  *colour = found.colour;
  return status;
}
