-- Reads a subject's limits. KEYS start with one for each, and ARGV go on with their number, and for each its algorithm,
-- amount, period and capacity. Then each calendar window has the next two of its boundaries. `args_taken` counts them.
--
-- An algorithm reads its key and returns the permits in use, and two functions. wait(lacking) is the time until `lacking`
-- permits have come back, counting those that this call takes. charge(permits) writes, and gives permits back if they
-- are negative. Each algorithm is included where it is needed, since making functions takes time.
-- @include limit/include/usage
local limits, count = {}, ARGV[4] + 0
local args_taken = 4 + 4 * count
for i = 1, count do
  local algorithm, period, capacity = ARGV[4 * i + 1], ARGV[4 * i + 3] + 0, ARGV[4 * i + 4] + 0
  local used, wait, charge
  if algorithm == 'b' then
    -- @include limit/include/token_bucket
    used, wait, charge = token_bucket(KEYS[i], ARGV[4 * i + 2] + 0, period, capacity)
  elseif algorithm == 's' then
    -- @include limit/include/sliding_window
    used, wait, charge = sliding_window(KEYS[i], period)
  else
    -- @include limit/include/fixed_window
    local ends = now + period
    if algorithm ~= 'f' then
      args_taken = args_taken + 2
      local boundary, following = ARGV[args_taken - 1] + 0, ARGV[args_taken] + 0
      ends = boundary > now and boundary or math.max(following, now + 1)
    end
    used, wait, charge = fixed_window(KEYS[i], ends)
  end
  limits[i] = {used = used, free = capacity - used, wait = wait, charge = charge}
end
