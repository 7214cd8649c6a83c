-- Lua's own conversion to text loses digits from 1e14 on.
local function int(number)
  return string.format('%d', number)
end
