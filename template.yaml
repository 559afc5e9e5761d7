AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: puzzledrop. Drop a puzzle file into one bucket, and its answer appears in another.

Parameters:
  NamePrefix:
    Description: Starts both buckets' names. Changing it makes new buckets, and keeps the old ones.
    Type: String
    Default: puzzledrop
    AllowedPattern: "[a-z0-9][a-z0-9-]{0,17}"
    ConstraintDescription: up to 18 lower-case letters, digits and hyphens
  MemorySize:
    Description: The function's memory in MB. 1769 is one full core. A new account allows 3008.
    Type: Number
    Default: 1769
    MinValue: 1024
    MaxValue: 10240
  Architecture:
    Type: String
    Default: x86_64
    AllowedValues: [x86_64, arm64]
  MaximumConcurrency:
    Description: How many copies of the function the queue may run at once.
    Type: Number
    Default: 10
    MinValue: 2
    MaxValue: 1000
  LogRetentionDays:
    Type: Number
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 180, 365]
  AlarmEmail:
    Description: Where to send alarms. Leave it empty for no e-mail.
    Type: String
    Default: ""
  ExistingPuzzleBucket:
    Description: Serve this bucket, and make none. Run `puzzledrop attach` after the deploy.
    Type: String
    Default: ""
    AllowedPattern: "([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])?"
    ConstraintDescription: a bucket's name, without s3://
  PuzzlePrefix:
    Description: Serve only the keys that start with this. End it with a slash, as in inbox/.
    Type: String
    Default: ""
    AllowedPattern: "[A-Za-z0-9._/-]{0,200}"
    ConstraintDescription: up to 200 letters, digits and the signs . _ / -
  ExistingResultsBucket:
    Description: Write the results to this bucket, and make none.
    Type: String
    Default: ""
    AllowedPattern: "([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])?"
    ConstraintDescription: a bucket's name, without s3://
  KmsKeyArn:
    Description: The KMS key of the existing buckets, if they use one.
    Type: String
    Default: ""
    AllowedPattern: "(arn:[a-z-]+:kms:[a-z0-9-]+:[0-9]{12}:key/[A-Za-z0-9-]+)?"
    ConstraintDescription: a key's ARN, not an alias
  DropPage:
    Description: With on, people who have a link can use a browser. The region needs function URLs.
    Type: String
    Default: "off"
    AllowedValues: ["off", "on"]
  ResultEvents:
    Description: With on, each result is announced on an SNS topic.
    Type: String
    Default: "off"
    AllowedValues: ["off", "on"]
  SweepSchedule:
    Description: How often to look for uploads whose event was lost. Leave it empty for never.
    Type: String
    Default: rate(1 hour)
    # As in EventBridge: only 1 takes the singular, and a cron has six fields, with one day as `?`.
    AllowedPattern: '(rate\((1 (minute|hour|day)|([2-9]|[1-9][0-9]+) (minutes|hours|days))\)|cron\((\S+ ){2}(\? \S+ [^\s?]+|[^\s?]+ \S+ \?) \S+\))?'
    ConstraintDescription: an EventBridge schedule, such as rate(1 day), rate(6 hours) or cron(0 3 * * ? *)

Rules:
  OwnResultsForEvents:
    RuleCondition: !Equals [!Ref ResultEvents, "on"]
    Assertions:
      - Assert: !Equals [!Ref ExistingResultsBucket, ""]
        AssertDescription: >-
          ResultEvents needs the stack's own results bucket. For a bucket of yours,
          add a notification to it for keys that end in .json.
  TwoBuckets:
    RuleCondition: !Not [!Equals [!Ref ExistingPuzzleBucket, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref ExistingPuzzleBucket, !Ref ExistingResultsBucket]]
        AssertDescription: >-
          ExistingPuzzleBucket and ExistingResultsBucket must be different buckets,
          or each result would be taken for a new puzzle.

Conditions:
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  OwnsPuzzleBucket: !Equals [!Ref ExistingPuzzleBucket, ""]
  UsesEventBridge: !Not [!Equals [!Ref ExistingPuzzleBucket, ""]]
  OwnsResultsBucket: !Equals [!Ref ExistingResultsBucket, ""]
  HasPrefix: !Not [!Equals [!Ref PuzzlePrefix, ""]]
  HasKmsKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  HasDropPage: !Equals [!Ref DropPage, "on"]
  HasPrefixOrPage: !Or [{ Condition: HasPrefix }, { Condition: HasDropPage }]
  HasResultEvents: !Equals [!Ref ResultEvents, "on"]
  HasSweep: !Not [!Equals [!Ref SweepSchedule, ""]]
  SweepsHourly: !Equals [!Ref SweepSchedule, rate(1 hour)]

Resources:
  # The names end in the stack's id, so buckets kept from a deleted stack never block a new one.
  PuzzleBucket:
    Type: AWS::S3::Bucket
    Condition: OwnsPuzzleBucket
    DependsOn: UploadQueuePolicy
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BucketName: !Sub
        - ${NamePrefix}-puzzles-${Id}
        - Id: !Select [2, !Split [/, !Ref AWS::StackId]]
      # Version ids are how the function tells a duplicate event from a new upload.
      VersioningConfiguration:
        Status: Enabled
      NotificationConfiguration:
        QueueConfigurations:
          - Event: s3:ObjectCreated:*
            Queue: !GetAtt UploadQueue.Arn
            Filter: !If
              - HasPrefix
              - S3Key: { Rules: [{ Name: prefix, Value: !Ref PuzzlePrefix }] }
              - !Ref AWS::NoValue
          - Event: s3:ObjectRemoved:Delete # an older version may be current again
            Queue: !GetAtt UploadQueue.Arn
            Filter: !If
              - HasPrefix
              - S3Key: { Rules: [{ Name: prefix, Value: !Ref PuzzlePrefix }] }
              - !Ref AWS::NoValue
          - Event: s3:ObjectRestore:Completed
            Queue: !GetAtt UploadQueue.Arn
            Filter: !If
              - HasPrefix
              - S3Key: { Rules: [{ Name: prefix, Value: !Ref PuzzlePrefix }] }
              - !Ref AWS::NoValue
      # Naming the page's own URL would be circular. It is the signature that grants access.
      CorsConfiguration: !If
        - HasDropPage
        - CorsRules:
            - AllowedOrigins: [!Sub "https://*.lambda-url.${AWS::Region}.on.aws"]
              AllowedMethods: [POST]
        - !Ref AWS::NoValue
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: { SSEAlgorithm: AES256 }
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            NoncurrentVersionExpiration: { NoncurrentDays: 30 }
            ExpiredObjectDeleteMarker: true
            AbortIncompleteMultipartUpload: { DaysAfterInitiation: 7 }

  ResultsBucket:
    Type: AWS::S3::Bucket
    Condition: OwnsResultsBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Metadata:
      # S3 tries the topic at once, so its policy must come first. DependsOn takes no condition.
      WaitsFor: !If [HasResultEvents, !Ref ResultsTopicPolicy, ""]
    Properties:
      BucketName: !Sub
        - ${NamePrefix}-results-${Id}
        - Id: !Select [2, !Split [/, !Ref AWS::StackId]]
      NotificationConfiguration: !If
        - HasResultEvents
        - TopicConfigurations:
            - Event: s3:ObjectCreated:*
              Topic: !Ref ResultsTopic
              Filter: # only a result's key ends so, and no link's
                S3Key: { Rules: [{ Name: suffix, Value: .json }] }
        - !Ref AWS::NoValue
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - ServerSideEncryptionByDefault: { SSEAlgorithm: AES256 }
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            AbortIncompleteMultipartUpload: { DaysAfterInitiation: 7 }

  ResultsTopic:
    Type: AWS::SNS::Topic
    Condition: HasResultEvents

  ResultsTopicPolicy:
    Type: AWS::SNS::TopicPolicy
    Condition: HasResultEvents
    Properties:
      Topics: [!Ref ResultsTopic]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: s3.amazonaws.com }
            Action: sns:Publish
            Resource: !Ref ResultsTopic
            Condition:
              StringEquals: { aws:SourceAccount: !Ref AWS::AccountId }
              ArnEquals:
                aws:SourceArn: !Sub
                  - arn:${AWS::Partition}:s3:::${NamePrefix}-results-${Id}
                  - Id: !Select [2, !Split [/, !Ref AWS::StackId]]

  PuzzleBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: OwnsPuzzleBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref PuzzleBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt PuzzleBucket.Arn, !Sub "${PuzzleBucket.Arn}/*"]
            Condition:
              Bool: { aws:SecureTransport: "false" }

  ResultsBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: OwnsResultsBucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref ResultsBucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt ResultsBucket.Arn, !Sub "${ResultsBucket.Arn}/*"]
            Condition:
              Bool: { aws:SecureTransport: "false" }

  UploadQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true # S3 cannot send to a queue under the AWS-managed KMS key
      VisibilityTimeout: 1800 # six times the function's timeout, as AWS advises
      MessageRetentionPeriod: 604800
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetterQueue.Arn
        # No less than the batch size: ten slow archives may finish one at each delivery.
        maxReceiveCount: 10

  DeadLetterQueue:
    Type: AWS::SQS::Queue
    Properties:
      SqsManagedSseEnabled: true
      MessageRetentionPeriod: 1209600 # the longest there is: a dead letter keeps its age

  UploadQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Properties:
      Queues: [!Ref UploadQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - !If
            - OwnsPuzzleBucket
            - Effect: Allow
              Principal: { Service: s3.amazonaws.com }
              Action: sqs:SendMessage
              Resource: !GetAtt UploadQueue.Arn
              Condition:
                StringEquals: { aws:SourceAccount: !Ref AWS::AccountId }
                ArnEquals:
                  # Spelled out, since a reference to the bucket would be circular.
                  aws:SourceArn: !Sub
                    - arn:${AWS::Partition}:s3:::${NamePrefix}-puzzles-${Id}
                    - Id: !Select [2, !Split [/, !Ref AWS::StackId]]
            - Effect: Allow
              Principal: { Service: events.amazonaws.com }
              Action: sqs:SendMessage
              Resource: !GetAtt UploadQueue.Arn
              Condition:
                ArnEquals: { aws:SourceArn: !GetAtt UploadRule.Arn }

  # CloudFormation cannot change a bucket that it does not own, so its events come this way.
  UploadRule:
    Type: AWS::Events::Rule
    Condition: UsesEventBridge
    Properties:
      EventPattern:
        source: [aws.s3]
        detail-type: [Object Created, Object Deleted, Object Restore Completed]
        detail:
          bucket: { name: [!Ref ExistingPuzzleBucket] }
          object:
            key: !If [HasPrefix, [{ prefix: !Ref PuzzlePrefix }], [{ exists: true }]]
      Targets:
        - Id: queue
          Arn: !GetAtt UploadQueue.Arn
          DeadLetterConfig: { Arn: !GetAtt DeadLetterQueue.Arn }

  DeadLetterQueuePolicy:
    Type: AWS::SQS::QueuePolicy
    Condition: UsesEventBridge
    Properties:
      Queues: [!Ref DeadLetterQueue]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: events.amazonaws.com }
            Action: sqs:SendMessage
            Resource: !GetAtt DeadLetterQueue.Arn
            Condition:
              ArnEquals: { aws:SourceArn: !GetAtt UploadRule.Arn }

  # This function and its role define all of the template's YAML anchors. `&name` marks a value,
  # and `*name` repeats it further down, so a change to one applies to the other roles and policies.
  #
  #   puzzle_bucket, results_bucket             the bucket's name, whether it is ours or yours
  #   puzzle_bucket_arn, results_bucket_arn     the bucket itself, for listing
  #   puzzle_objects_arn, results_objects_arn   all of its objects under PuzzlePrefix
  #   use_the_kms_key                           the statement for KmsKeyArn, if that is set
  #   trust_lambda                              the trust policy of a function's role
  SolverFunction:
    Type: AWS::Serverless::Function
    Metadata:
      BuildMethod: makefile
    Properties:
      CodeUri: .
      Handler: handlers.app.handler
      Runtime: python3.13
      Architectures: [!Ref Architecture]
      MemorySize: !Ref MemorySize
      Timeout: 300
      Role: !GetAtt SolverRole.Arn
      LoggingConfig:
        LogGroup: !Ref SolverLogs
      Environment:
        Variables:
          RESULTS_BUCKET: &results_bucket
            !If [OwnsResultsBucket, !Ref ResultsBucket, !Ref ExistingResultsBucket]
          PUZZLE_PREFIX: !Ref PuzzlePrefix
          POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
          AWS_ENDPOINT_URL_S3: "" # `sam local` passes on only the variables declared here
      Events:
        Uploads:
          Type: SQS
          Properties:
            Queue: !GetAtt UploadQueue.Arn
            BatchSize: 10 # more needs a batching window, and then a quiet queue may wait 20 s
            FunctionResponseTypes: [ReportBatchItemFailures]
            # Reserved concurrency would throttle instead, and throttles use up retries.
            ScalingConfig:
              MaximumConcurrency: !Ref MaximumConcurrency

  SolverRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument: &trust_lambda
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: { Service: lambda.amazonaws.com }
            Action: sts:AssumeRole
      Policies:
        - PolicyName: solve-uploads
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject]
                Resource:
                  - &puzzle_objects_arn !Sub
                    - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}*
                    - Bucket: &puzzle_bucket
                        !If [OwnsPuzzleBucket, !Ref PuzzleBucket, !Ref ExistingPuzzleBucket]
              - Effect: Allow
                Action: [s3:ListBucket, s3:ListBucketVersions] # to tell why a GET was refused
                Resource:
                  - &puzzle_bucket_arn !Sub
                    - arn:${AWS::Partition}:s3:::${Bucket}
                    - Bucket: *puzzle_bucket
                Condition: !If
                  - HasPrefix
                  - StringLike: { s3:prefix: !Sub "${PuzzlePrefix}*" }
                  - !Ref AWS::NoValue
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject] # If-Match needs both
                Resource:
                  - &results_objects_arn !Sub
                    - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}*
                    - Bucket: *results_bucket
              - Effect: Allow
                Action: [s3:ListBucket] # without it, a missing key answers 403 and not 404
                Resource:
                  - &results_bucket_arn !Sub
                    - arn:${AWS::Partition}:s3:::${Bucket}
                    - Bucket: *results_bucket
              - &use_the_kms_key !If
                - HasKmsKey
                - Effect: Allow
                  Action: [kms:Decrypt, kms:GenerateDataKey]
                  Resource: [!Ref KmsKeyArn]
                  Condition:
                    StringEquals: { kms:ViaService: !Sub "s3.${AWS::Region}.amazonaws.com" }
                - !Ref AWS::NoValue
              - Effect: Allow
                Action:
                  - sqs:ReceiveMessage
                  - sqs:DeleteMessage
                  - sqs:GetQueueAttributes
                  - sqs:ChangeMessageVisibility
                Resource: [!GetAtt UploadQueue.Arn]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: [!GetAtt SolverLogs.Arn]

  SolverLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # S3's events can be lost. This finds the uploads that have no current result, and queues them.
  SweepFunction:
    Type: AWS::Serverless::Function
    Condition: HasSweep
    Metadata:
      BuildMethod: makefile
    Properties:
      CodeUri: .
      Handler: handlers.sweep.app.handler
      Runtime: python3.13
      Architectures: [!Ref Architecture]
      MemorySize: 1024
      Timeout: 900
      Role: !GetAtt SweepRole.Arn
      LoggingConfig:
        LogGroup: !Ref SolverLogs
      Environment:
        Variables:
          PUZZLE_BUCKET: *puzzle_bucket
          RESULTS_BUCKET: *results_bucket
          PUZZLE_PREFIX: !Ref PuzzlePrefix
          QUEUE_URL: !Ref UploadQueue
          AWS_ENDPOINT_URL_S3: ""

  # A round raises to set off its alarm. A second run would overwrite what it found.
  SweepRetries:
    Type: AWS::Lambda::EventInvokeConfig
    Condition: HasSweep
    DependsOn: SweepPermission # Lambda refuses two changes to one function at the same time
    Properties:
      FunctionName: !Ref SweepFunction
      Qualifier: $LATEST
      MaximumRetryAttempts: 0

  # Spelled out, because `status` looks the rule up by this name.
  SweepRule:
    Type: AWS::Events::Rule
    Condition: HasSweep
    Properties:
      ScheduleExpression: !Ref SweepSchedule
      Targets:
        - Id: sweep
          Arn: !GetAtt SweepFunction.Arn

  SweepPermission:
    Type: AWS::Lambda::Permission
    Condition: HasSweep
    Properties:
      FunctionName: !Ref SweepFunction
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt SweepRule.Arn

  SweepRole:
    Type: AWS::IAM::Role
    Condition: HasSweep
    Properties:
      AssumeRolePolicyDocument: *trust_lambda
      Policies:
        - PolicyName: queue-unanswered-uploads
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:ListBucketVersions]
                Resource: [*puzzle_bucket_arn]
                Condition: !If
                  - HasPrefix
                  - StringLike: { s3:prefix: !Sub "${PuzzlePrefix}*" }
                  - !Ref AWS::NoValue
              - Effect: Allow
                Action: [s3:ListBucket] # for any prefix, or a missing key would answer 403
                Resource: [*results_bucket_arn]
              - Effect: Allow
                Action: [s3:GetObject] # the results' metadata, and its own record
                Resource: [*results_objects_arn]
              - Effect: Allow
                Action: [s3:PutObject]
                Resource:
                  - !Sub
                    - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}.puzzledrop/sweep
                    - Bucket: *results_bucket
              - *use_the_kms_key
              - Effect: Allow
                Action: [sqs:SendMessage, sqs:GetQueueAttributes]
                Resource: [!GetAtt UploadQueue.Arn]
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: [!GetAtt SolverLogs.Arn]

  DropFunction:
    Type: AWS::Serverless::Function
    Condition: HasDropPage
    Metadata:
      BuildMethod: makefile
    Properties:
      CodeUri: .
      Handler: puzzledrop.classroom.page.app.handler
      Runtime: python3.13
      Architectures: [!Ref Architecture]
      MemorySize: 1024
      Timeout: 30
      Role: !GetAtt DropRole.Arn
      LoggingConfig:
        LogGroup: !Ref DropLogs
      Environment:
        Variables:
          PUZZLE_BUCKET: *puzzle_bucket
          RESULTS_BUCKET: *results_bucket
          LINK_BUCKET: *results_bucket
          PUZZLE_PREFIX: !Ref PuzzlePrefix
          AWS_ENDPOINT_URL_S3: ""

  # Spelled out: for a FunctionUrlConfig, `sam deploy --guided` would stop to ask even when off.
  DropUrl:
    Type: AWS::Lambda::Url
    Condition: HasDropPage
    Properties:
      TargetFunctionArn: !GetAtt DropFunction.Arn
      AuthType: NONE

  DropUrlPermission:
    Type: AWS::Lambda::Permission
    Condition: HasDropPage
    DependsOn: DropUrl # Lambda refuses two changes to one function at the same time
    Properties:
      FunctionName: !Ref DropFunction
      Action: lambda:InvokeFunctionUrl
      Principal: "*"
      FunctionUrlAuthType: NONE

  DropInvokePermission:
    Type: AWS::Lambda::Permission
    Condition: HasDropPage
    DependsOn: DropUrlPermission
    Properties:
      FunctionName: !Ref DropFunction
      Action: lambda:InvokeFunction
      Principal: "*"
      InvokedViaFunctionUrl: true

  DropRole:
    Type: AWS::IAM::Role
    Condition: HasDropPage
    Properties:
      AssumeRolePolicyDocument: *trust_lambda
      Policies:
        - PolicyName: serve-the-drop-page
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [s3:GetObject, s3:PutObject] # a form can do only what its signer can
                Resource:
                  - !Sub
                    - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/*
                    - Bucket: *puzzle_bucket
              - Effect: Allow
                Action: [s3:GetObject]
                Resource:
                  - !Sub
                    - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/*
                    - Bucket: *results_bucket
              - Effect: Allow
                Action: [s3:PutObject]
                Resource:
                  - !Sub
                    - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/.usage/*
                    - Bucket: *results_bucket
              - *use_the_kms_key
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: [!GetAtt DropLogs.Arn]

  DropLogs:
    Type: AWS::Logs::LogGroup
    Condition: HasDropPage
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  # A new Description replaces a policy, and the old one cannot be deleted while it is attached.
  SubmitterPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Upload puzzles, and read their results.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: FindTheStack
            Effect: Allow
            Action: [cloudformation:DescribeStacks]
            Resource:
              - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${AWS::StackName}/*
          - Sid: Upload
            Effect: Allow
            Action: [s3:PutObject]
            Resource: [*puzzle_objects_arn]
          - Sid: ListUploads
            Effect: Allow
            Action: [s3:ListBucket, s3:ListBucketVersions] # `aws s3 sync` needs the first
            Resource: [*puzzle_bucket_arn]
            Condition: !If
              - HasPrefixOrPage
              - StringLike: { s3:prefix: !Sub "${PuzzlePrefix}*" }
              - !Ref AWS::NoValue
          - Sid: ReadResults
            Effect: Allow
            Action: [s3:GetObject]
            Resource: [*results_objects_arn]
          - Sid: ListResults
            Effect: Allow
            Action: [s3:ListBucket]
            Resource: [*results_bucket_arn]
            # A condition may turn a missing key's 404 into 403, so it comes only with the page.
            Condition: !If
              - HasDropPage
              - StringLike: { s3:prefix: !Sub "${PuzzlePrefix}*" }
              - !Ref AWS::NoValue
          - *use_the_kms_key
          # Pupils' names, their inputs, the right answers and visitors' files lie there.
          - Sid: KeepOutOfDrops
            Effect: Deny
            Action: ["s3:*"]
            Resource:
              - !Sub
                - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/*
                - Bucket: *puzzle_bucket
              - !Sub
                - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/*
                - Bucket: *results_bucket
          - Sid: DoNotListDrops
            Effect: Deny
            Action: [s3:ListBucket, s3:ListBucketVersions]
            Resource: [*puzzle_bucket_arn, *results_bucket_arn]
            Condition:
              StringLike: { s3:prefix: !Sub "${PuzzlePrefix}drops/*" }
          # IAM cannot filter a listing. With the delimiter, these show `drops/` and nothing in it.
          - !If
            - HasDropPage
            - Sid: ListAboveDropsOnlyByFolder
              Effect: Deny
              Action: [s3:ListBucket, s3:ListBucketVersions]
              Resource: [*puzzle_bucket_arn, *results_bucket_arn]
              Condition:
                StringEquals:
                  s3:prefix:
                    - !Ref PuzzlePrefix
                    - !Sub ${PuzzlePrefix}d
                    - !Sub ${PuzzlePrefix}dr
                    - !Sub ${PuzzlePrefix}dro
                    - !Sub ${PuzzlePrefix}drop
                    - !Sub ${PuzzlePrefix}drops
                StringNotEquals: { s3:delimiter: / }
            - !Ref AWS::NoValue

  # It is complete in itself, because the submitter's refusals would apply to an operator too.
  OperatorPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Run every puzzledrop command, and follow the runbook.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: FindTheStack
            Effect: Allow
            Action: [cloudformation:DescribeStacks, cloudformation:ListStackResources]
            Resource:
              - !Sub arn:${AWS::Partition}:cloudformation:${AWS::Region}:${AWS::AccountId}:stack/${AWS::StackName}/*
          - Sid: Upload
            Effect: Allow
            Action: [s3:PutObject]
            Resource: [*puzzle_objects_arn]
          - Sid: Read
            Effect: Allow
            Action: [s3:GetObject]
            Resource: [*puzzle_objects_arn, *results_objects_arn]
          - Sid: List
            Effect: Allow
            Action: [s3:ListBucket] # for any prefix, or a missing key would answer 403
            Resource: [*puzzle_bucket_arn, *results_bucket_arn]
          - Sid: ListVersions
            Effect: Allow
            Action: [s3:ListBucketVersions]
            Resource: [*puzzle_bucket_arn, *results_bucket_arn]
            Condition: !If
              - HasPrefix
              - StringLike: { s3:prefix: !Sub "${PuzzlePrefix}*" }
              - !Ref AWS::NoValue
          - *use_the_kms_key
          - Sid: Attach
            Effect: Allow
            Action: [s3:GetBucketNotification, s3:PutBucketNotification]
            Resource: [*puzzle_bucket_arn]
          - Sid: MakeLinksAndExercises
            Effect: Allow
            Action: [s3:PutObject, s3:DeleteObject]
            Resource:
              - !Sub
                - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/.links/*
                - Bucket: *results_bucket
              - !Sub
                - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/.exercises/*
                - Bucket: *results_bucket
          - Sid: DeleteExercises
            Effect: Allow
            Action: [s3:DeleteObject, s3:DeleteObjectVersion]
            Resource:
              - !Sub
                - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/.exercises/*
                - Bucket: *puzzle_bucket
              - !Sub
                - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/.exercises/*
                - Bucket: *results_bucket
              - !Sub
                - arn:${AWS::Partition}:s3:::${Bucket}/${PuzzlePrefix}drops/.usage/.exercises/*
                - Bucket: *results_bucket
          - Sid: QueueUploads
            Effect: Allow
            Action: [sqs:GetQueueAttributes, sqs:SendMessage]
            Resource: [!GetAtt UploadQueue.Arn]
          - Sid: HandleDeadLetters
            Effect: Allow
            Action:
              - sqs:GetQueueAttributes
              - sqs:ReceiveMessage
              - sqs:ChangeMessageVisibility
              - sqs:DeleteMessage
              - sqs:PurgeQueue
            Resource: [!GetAtt DeadLetterQueue.Arn]
          - Sid: AskTheFunctions
            Effect: Allow
            Action: [lambda:InvokeFunction, lambda:GetFunctionConfiguration]
            Resource:
              - !GetAtt SolverFunction.Arn
              - !If [HasSweep, !GetAtt SweepFunction.Arn, !Ref AWS::NoValue]
          - Sid: ReadTheLog
            Effect: Allow
            Action: [logs:FilterLogEvents]
            Resource:
              - !GetAtt SolverLogs.Arn
              - !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${SolverLogs}
              - !If [HasDropPage, !GetAtt DropLogs.Arn, !Ref AWS::NoValue]
              - !If
                - HasDropPage
                - !Sub arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${DropLogs}
                - !Ref AWS::NoValue
          - Sid: SeeWhoHearsTheAlarms
            Effect: Allow
            Action: [sns:ListSubscriptionsByTopic]
            Resource: [!Ref AlarmTopic]
          - Sid: Diagnose
            Effect: Allow
            Action:
              - lambda:ListEventSourceMappings
              - lambda:GetAccountSettings
              - events:DescribeRule
              - cloudwatch:DescribeAlarms
            Resource: ["*"]

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties:
      TopicArn: !Ref AlarmTopic
      Protocol: email
      Endpoint: !Ref AlarmEmail

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Uploads have no result. Run `puzzledrop status`, fix the cause, `redrive`.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{ Name: QueueName, Value: !GetAtt DeadLetterQueue.QueueName }]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore # an idle queue stops reporting, with its dead letters still in it
      AlarmActions: [!Ref AlarmTopic]

  QueueAgeAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: An upload has waited for 45 minutes.
      Namespace: AWS/SQS
      MetricName: ApproximateAgeOfOldestMessage
      Dimensions: [{ Name: QueueName, Value: !GetAtt UploadQueue.QueueName }]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 2700
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  FunctionErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The function crashed, timed out or ran out of memory.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref SolverFunction }]
      Statistic: Sum
      Period: 300
      # An error is dated at the invocation's start, so this looks back further than the timeout.
      EvaluationPeriods: 3
      DatapointsToAlarm: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  # Lambda does not count a message that the function gives back as an error.
  FailedUploadsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The function gives many uploads back to the queue. Its log says why.
      Namespace: puzzledrop
      MetricName: Failed
      Dimensions: [{ Name: service, Value: !Ref AWS::StackName }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 10
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  ClashesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: >-
        An upload has no result, because another object lies at its result's key. Run `puzzledrop
        status` to see which. Rename the upload, or move that object and run `puzzledrop
        backfill`.
      Namespace: puzzledrop
      MetricName: Clashes
      Dimensions: [{ Name: service, Value: !Ref AWS::StackName }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  InternalErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: >-
        A file met a bug in the solver, and its result says so. Search the log for
        internal_errors, and report the bug. Deploy a version that fixes it, and run `puzzledrop
        backfill`.
      Namespace: puzzledrop
      MetricName: InternalErrors
      Dimensions: [{ Name: service, Value: !Ref AWS::StackName }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  SweepFailedAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasSweep
    Properties:
      AlarmDescription: >-
        The sweep failed or has fallen behind, so an upload whose event is lost may have no
        result. Run `puzzledrop status`, or read the solver's log, which says why.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{ Name: FunctionName, Value: !Ref SweepFunction }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 5 # further back than the timeout, as for the solver
      DatapointsToAlarm: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  # A function that is not invoked reports nothing, so this tells the topic when the data ends.
  # An alarm starts in that state with no action, so a new stack raises no false alarm.
  SweepStoppedAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasSweep
    Properties:
      AlarmDescription: >-
        The sweep has stopped running, so an upload whose event is lost may have no result.
        Run `puzzledrop status`, which says whether its schedule is disabled.
      Namespace: AWS/Lambda
      MetricName: Invocations
      Dimensions: [{ Name: FunctionName, Value: !Ref SweepFunction }]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: !If [SweepsHourly, 3, 168] # seven days are the most that CloudWatch allows
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: missing
      AlarmActions: [!Ref AlarmTopic]
      InsufficientDataActions: [!Ref AlarmTopic]

  UndeliveredEventsAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: UsesEventBridge
    Properties:
      AlarmDescription: The bucket's events do not reach the queue. Check the queue's policy.
      Namespace: AWS/Events
      MetricName: FailedInvocations
      Dimensions: [{ Name: RuleName, Value: !Ref UploadRule }]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

Outputs:
  PuzzleBucketName:
    Description: Drop puzzle files here.
    Value: *puzzle_bucket
  ResultsBucketName:
    Description: The result of KEY appears here as KEY.json.
    Value: *results_bucket
  QueueUrl:
    Value: !Ref UploadQueue
  DeadLetterQueueUrl:
    Value: !Ref DeadLetterQueue
  FunctionName:
    Value: !Ref SolverFunction
  FunctionArn:
    Value: !GetAtt SolverFunction.Arn
  LogGroupName:
    Value: !Ref SolverLogs
  AlarmTopicArn:
    Description: Subscribe to this to hear the alarms.
    Value: !Ref AlarmTopic
  SubmitterPolicyArn:
    Description: Attach this to those who upload puzzles and read results.
    Value: !Ref SubmitterPolicy
  OperatorPolicyArn:
    Description: Attach this, and not the submitter's too, to those who run the stack.
    Value: !Ref OperatorPolicy
  DropPageUrl:
    Condition: HasDropPage
    Description: "`puzzledrop invite` makes links to this page."
    Value: !GetAtt DropUrl.FunctionUrl
  DropLogGroupName:
    Condition: HasDropPage
    Value: !Ref DropLogs
  ResultsTopicArn:
    Condition: HasResultEvents
    Description: Subscribe to this to hear of each result.
    Value: !Ref ResultsTopic
