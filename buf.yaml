version: v2
modules:
  - path: proto
lint:
  use: [STANDARD, COMMENTS]
  except:
    - SERVICE_SUFFIX # The services are called Recommender and Admin.
  ignore_only:
    # Only the API has versions in its package's name. The store has a format number.
    PACKAGE_VERSION_SUFFIX: [proto/potluck/cli, proto/potluck/store]
