// An exclusive scan of one value from each item of a work-group, in a fixed order.
//
// The includer defines GROUP_ITEMS, Subtotal, neutral_value and apply_operator, and SUB_GROUP_SCAN where a built-in
// does the operator's exclusive scan. Items form teams: sub-groups if that helps, and otherwise runs of 16.

#if defined(SUB_GROUP_SCAN) && defined(cl_khr_subgroups)

// A sub-group has at least four items.
#define MOST_TEAMS (GROUP_ITEMS / 4)
#define SCAN_SCRATCH (MOST_TEAMS + 1)

// The item's place in the scan. Nothing promises that sub-groups follow the order of local ids.
uint item_rank(void) { return get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id(); }
uint team_index(void) { return get_sub_group_id(); }
uint team_count(void) { return get_num_sub_groups(); }

Subtotal scan_team(Subtotal value, __local Subtotal* team_totals) {
  Subtotal before = SUB_GROUP_SCAN(value);
  if (get_sub_group_local_id() == get_max_sub_group_size() - 1) {
    team_totals[team_index()] = apply_operator(before, value);
  }
  return before;
}

#else

#define TEAM_ITEMS 16
#define MOST_TEAMS (GROUP_ITEMS / TEAM_ITEMS)
#define SCAN_SCRATCH (MOST_TEAMS + 1 + MOST_TEAMS * (TEAM_ITEMS + 1))

uint item_rank(void) { return get_local_id(0); }
uint team_index(void) { return get_local_id(0) / TEAM_ITEMS; }
uint team_count(void) { return MOST_TEAMS; }

#endif

// One item's exclusive scan in place. Returns the total.
Subtotal scan_serially(__local Subtotal* values, uint count) {
  Subtotal running = neutral_value();
#pragma unroll 1
  for (uint k = 0; k < count; k++) {
    Subtotal value = values[k];
    values[k] = running;
    running = apply_operator(running, value);
  }
  return running;
}

#ifdef TEAM_ITEMS
Subtotal scan_team(Subtotal value, __local Subtotal* team_totals) {
  // A spare entry after each team's row keeps the rows in different memory banks.
  __local Subtotal* rows = team_totals + MOST_TEAMS + 1;
  uint item = item_rank();
  rows[item + team_index()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < MOST_TEAMS) team_totals[item] = scan_serially(rows + item * (TEAM_ITEMS + 1), TEAM_ITEMS);
  barrier(CLK_LOCAL_MEM_FENCE);
  return rows[item + team_index()];
}
#endif

// Each item joins the totals of up to this many teams for itself, which saves a barrier.
#define FEW_TEAMS 8

// Returns the join of the values of all lower ranks. `scratch` has SCAN_SCRATCH entries, and a barrier must come
// between two calls.
Subtotal scan_group(Subtotal value, Subtotal* total, __local Subtotal* scratch) {
  Subtotal before = scan_team(value, scratch);
#ifndef TEAM_ITEMS
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  if (team_count() <= FEW_TEAMS) {
    Subtotal earlier_teams = neutral_value();
    *total = earlier_teams;
    for (uint team = 0; team < team_count(); team++) {
      if (team == team_index()) earlier_teams = *total;
      *total = apply_operator(*total, scratch[team]);
    }
    return apply_operator(earlier_teams, before);
  }
  if (item_rank() == 0) scratch[MOST_TEAMS] = scan_serially(scratch, team_count());
  barrier(CLK_LOCAL_MEM_FENCE);
  *total = scratch[MOST_TEAMS];
  return apply_operator(scratch[team_index()], before);
}
