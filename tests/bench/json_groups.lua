-- For wrk: asks for the lists of random groups of five, from the ids in the file that it is given.

local ids = {}

function init(arguments)
  for id in io.lines(arguments[1]) do ids[#ids + 1] = '"' .. id .. '"' end
  wrk.headers["Content-Type"] = "application/json"
end

function request()
  local members = {}
  for place = 1, 5 do members[place] = ids[math.random(#ids)] end
  local body = '{"member_ids": [' .. table.concat(members, ", ") .. "]}"
  return wrk.format("POST", "/v1/RecommendForGroup", nil, body)
end
